// A conversation in Moorline's own terms. An agent's reader only translates its format into these steps. Redaction,
// the archive and the ledger are then the same for every agent. Steps are archived, so their fields can never change.
import type { Batch, Conversation, Tokens, Voice } from "../transcripts/types.ts";

/** Text is given raw. A step without `at`, in milliseconds since the epoch, has the time of the one before it. */
export type Step = { at?: number; cwd?: string; branch?: string } & (
  | ({ type: "start" } & Pick<Conversation, "id" | "relation" | "parentId"> & Pick<Batch, "undatedUntil">)
  | SaidStep
  | CallStep
  | ResultStep
  | UsageStep
  | { type: "compaction"; id: string }
);

/** `id` must differ between all of an agent's conversations, except that a fork's copy keeps its origin's. */
export interface SaidStep {
  type: "said";
  id: string;
  /** `user` and `script` start an exchange. In a subagent they are taken as the other agent's. */
  voice: Voice;
  text: string;
}

export interface CallStep {
  type: "call";
  /** Joins the call to its result. */
  call: string;
  name: string;
  input: unknown;
}

export interface ResultStep {
  type: "result";
  id: string;
  call: string;
  output: string;
  failed: boolean;
  exitCode?: number;
}

export interface UsageStep {
  type: "usage";
  id: string;
  model?: string;
  tokens: Omit<Tokens, "cacheWriteHour">;
  /** The size of the context window. */
  window?: number;
}

/** A time in milliseconds or as ISO text. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time < 8.64e15 ? Math.floor(time) : undefined;
}

/** For an agent whose count of input tokens includes the cached ones. */
export function withoutOverlap(tokens: UsageStep["tokens"]): UsageStep["tokens"] {
  return { ...tokens, input: Math.max(0, tokens.input - tokens.cacheRead - tokens.cacheWrite) };
}
