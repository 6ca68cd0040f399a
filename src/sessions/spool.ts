// Hooks import this file, so it stays light.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../base/errors.ts";
import type { TranscriptClient } from "../clients/transcripts/types.ts";
import type { HookReading } from "../metrics/hook-reading.ts";

/** What one hook leaves for the worker. It names things and never quotes them, so a purge has nothing to remove. */
export interface HookRecord {
  client: TranscriptClient;
  event: string;
  at: number;
  conversation: string;
  /** Set when `conversation` is a subagent. */
  parent?: string;
  cwd: string;
  transcript?: string;
  promptId?: string;
  /** The hook was disabled or paused. */
  off?: boolean;
  /** The entries that it injected, by `seq`. */
  given?: number[];
  /** The hash of each of their texts at the time. */
  hashes?: (number | null)[];
  /** Missing when metrics were off, or the hook was disabled. */
  reading?: HookReading;
}

function spoolFolder(home: string): string {
  return join(home, "spool");
}

/** Renamed into place, so that the worker never meets half a record. */
export function spool(home: string, record: HookRecord): void {
  const path = join(spoolFolder(home), `${record.at}-${process.pid}`);
  mkdirSync(spoolFolder(home), { recursive: true, mode: 0o700 });
  // An exclusion must outlast a power cut, or a backfill would record what it covers.
  writeFileSync(path, JSON.stringify(record), { mode: 0o600, flush: record.off === true });
  renameSync(path, `${path}.json`);
}

/** The paths of the waiting records, oldest first. */
export function spooled(home: string): string[] {
  try {
    const names = readdirSync(spoolFolder(home)).filter((name) => name.endsWith(".json"));
    return names.sort().map((name) => join(spoolFolder(home), name));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** Nothing if another process has just taken it, or a power cut left it empty. */
export function readSpooled(path: string): HookRecord | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function unspool(path: string): void {
  rmSync(path, { force: true });
}
