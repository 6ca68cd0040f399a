import { signal } from "@preact/signals";
import type { PollResult } from "../../wire.ts";
import { request } from "./api.ts";

const POLL_MS = 1000;

export const isConnected = signal(true);
export const progress = signal<PollResult["progress"]>({});
/** Goes up whenever what the page shows may be out of date. */
export const changes = signal(0);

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
  progress.value = polled.progress;
  if (polled.version !== version) changes.value++;
  version = polled.version;
}
