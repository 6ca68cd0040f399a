import type { DASHBOARD_OPERATIONS } from "../../operations.ts";
import { type Answer, CONFLICT_STATUS, type Refusal, ZONE_HEADER } from "../../wire.ts";
import { project } from "./route.ts";

const ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export type Name = keyof typeof DASHBOARD_OPERATIONS;
type SignatureOf<N extends Name> = NonNullable<(typeof DASHBOARD_OPERATIONS)[N]["signature"]>;
export type InputOf<N extends Name> = SignatureOf<N>["input"] & { project?: string };
export type ResultOf<N extends Name> = SignatureOf<N>["result"];

/** The server was not reached, as opposed to having refused. */
export class Unreachable extends Error {}

/** The server refused to overwrite a change that was made meanwhile. */
export class ConflictError extends Error {}

export async function request<Body>(path: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(path, init).catch((cause: unknown) => {
    throw new Unreachable("The dashboard's server does not answer. Is `moorline view` still running?", { cause });
  });
  if (response.ok) return response.json();
  const refusal: Partial<Refusal> = await response.json().catch(() => ({}));
  if (response.status === CONFLICT_STATUS) throw new ConflictError(refusal.error);
  throw new Error(refusal.error ?? `The server answered ${response.status} ${response.statusText}.`);
}

/**
 * Runs an operation on the chosen project. `projectList` is sent no project, so that it marks the one of the folder in
 * which `view` was started as current.
 */
export function call<N extends Name>(name: N, input: InputOf<N>): Promise<Answer<ResultOf<N>>> {
  const body = JSON.stringify({ project: name === "projectList" ? undefined : project.peek(), ...input });
  const headers = { "content-type": "application/json", [ZONE_HEADER]: ZONE };
  return request(`api/${name}`, { method: "POST", headers, body });
}
