// Each project's last question is kept in `sessionStorage`, since its answer was paid for. It is not kept in the URL,
// as other panels' input is: a reload or a link must not spend tokens.
import { signal } from "@preact/signals";
import { messageOf } from "../../../../../base/errors.ts";
import { call, type ResultOf } from "../../core/api.ts";
import { project } from "../../core/route.ts";

/** The path differs with each run of the server, so a later run on the same port starts with no answers. */
const STORAGE_KEY = `answers ${location.pathname}`;

/** It has neither a result nor an error while the model is at work. */
export interface Asked {
  question: string;
  result?: ResultOf<"ask">;
  notices?: string[];
  error?: string;
}

const byProject = signal(new Map<string, Asked>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]")));

export function lastAsked(): Asked | undefined {
  return byProject.value.get(project.value ?? "");
}

export function isWaiting(asked: Asked | undefined): boolean {
  return asked !== undefined && !asked.result && !asked.error;
}

/** Does nothing while the project's last question still waits for its answer. */
export async function ask(question: string): Promise<void> {
  if (!question || isWaiting(lastAsked())) return;
  const chosen = project.value ?? "";
  const keep = (state: Partial<Asked>): void => {
    byProject.value = new Map(byProject.value).set(chosen, { ...state, question });
  };
  keep({});
  await call("ask", { question }).then(keep, (error: unknown) => keep({ error: messageOf(error) }));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...byProject.value].filter(([, { result }]) => result)));
}
