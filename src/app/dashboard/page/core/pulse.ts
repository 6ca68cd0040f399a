import { signal } from "@preact/signals";
import type { Pulse } from "../../wire.ts";
import { request } from "./api.ts";

const PULSE_MS = 1000;

export const isConnected = signal(true);
export const progress = signal<Pulse["progress"]>({});
/** Goes up whenever what the page shows may be out of date. */
export const changes = signal(0);

let version: string | undefined;

/** Resolves after the first beat, so that no write can slip between that and the first query. */
export async function followPulse(): Promise<void> {
  await beat();
  setInterval(() => document.hidden || beat(), PULSE_MS);
  // An edit to the code changes verdicts without a write to the store, and is made in another window.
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
