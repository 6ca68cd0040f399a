import { signal } from "@preact/signals";
import type { Pulse } from "../../wire.ts";
import { request } from "./api.ts";

const PULSE_MS = 1000;

export const isConnected = signal(true);
export const progress = signal<Pulse["progress"]>({});
/** Goes up whenever what the page shows may be out of date. */
export const changes = signal(0);

let version: string | undefined;

/**
 * Polls the server for changes. Resolves after the first poll, so that a write just after the first query is noticed.
 */
export async function followPulse(): Promise<void> {
  await beat();
  setInterval(() => document.hidden || beat(), PULSE_MS);
  // Refresh when the window gets the focus: editing code elsewhere changes verdicts without writing to the store.
  addEventListener("focus", () => changes.value++);
}

async function beat(): Promise<void> {
  const pulse = await request<Pulse>("pulse").catch(() => undefined);
  isConnected.value = pulse !== undefined;
  if (!pulse) return;
  progress.value = pulse.progress;
  if (pulse.version !== version) changes.value++;
  version = pulse.version;
}
