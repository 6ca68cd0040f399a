import { signal } from "@preact/signals";
import type { PollResult, RunState } from "../../wire.ts";
import { request } from "./api.ts";
import { useStatus } from "./status.ts";

const POLL_MS = 1000;

export const isConnected = signal(true);
const runs = signal<RunState[]>([]);
/** Goes up whenever what the page shows may be out of date. */
export const changes = signal(0);

/** The chosen project's run of a long operation, if it is under way or has failed. */
export function useRun(name: RunState["name"]): RunState | undefined {
  const project = useStatus()?.project;
  return runs.value.find((run) => run.name === name && run.project === project);
}

let version: string | undefined;

/**
 * Polls the server for changes. Resolves after the first poll, so that a write just after the first query is noticed.
 */
export async function startPolling(): Promise<void> {
  await poll();
  setInterval(() => document.hidden || poll(), POLL_MS);
  // Refresh when the window gets the focus: editing code elsewhere changes verdicts without writing to the store.
  addEventListener("focus", () => changes.value++);
}

async function poll(): Promise<void> {
  const polled = await request<PollResult>("pulse").catch(() => undefined);
  isConnected.value = polled !== undefined;
  if (!polled) return;
  if (JSON.stringify(polled.runs) !== JSON.stringify(runs.peek())) runs.value = polled.runs;
  if (polled.version !== version) changes.value++;
  version = polled.version;
}
