// Hooks import this file, so it stays light.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type EventName, eventStoredAs, storedName } from "../../agents/hooks/events.ts";
import { codeOf } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import { readFromNames, removeNames, writeInNames } from "./spool-names.ts";

/** What a hook adds to its spool record while metrics are on. */
export interface HookReading {
  /** How long the hook had run, from the start of its process. */
  ms: number;
  /** The size of the injected text. */
  bytes: number;
  tag?: string;
  branch?: string | null;
  window?: number;
}

const BACKFILL_ENDING = "-backfill.json";

/**
 * What one hook leaves for the worker. It holds ids and paths but no text, so a purge has nothing to remove from it.
 */
export interface HookRecord {
  client: string;
  event: EventName;
  at: number;
  conversation: string;
  /** Set when `conversation` is a subagent. */
  parent?: string;
  cwd: string;
  transcript?: string;
  promptId?: string;
  /** The variables that say where the user's git config is. */
  gitConfig?: Environment;
  /** The hook was disabled or paused. */
  off?: boolean;
  /** The entries that it injected, by `seq`. */
  given?: number[];
  /** The hash of each of their texts at the time. */
  hashes?: (number | null)[];
  /** Missing when metrics were off, or the hook was disabled. */
  reading?: HookReading;
}

/** A backfill that a full disk cut off. */
export interface BackfillRecord {
  client: string;
  since?: number;
  /** The project's `seq`. */
  project?: number;
  folders?: string[];
  reasoning?: boolean;
  /** The variables that say where the client's transcripts are. */
  env: Environment;
}

function spoolFolder(home: string): string {
  return join(home, "spool");
}

export function spool(home: string, record: HookRecord): void {
  const text = JSON.stringify({ ...record, event: storedName(record.event) });
  // Flush the record of a hook that was off: if a power cut lost it, a backfill would record the excluded turns.
  writeRecord(home, `${record.at}-${process.pid}.json`, text, { flush: record.off === true });
}

export function spoolBackfill(home: string, record: BackfillRecord): void {
  writeRecord(home, `${Date.now()}-${process.pid}-${record.client}${BACKFILL_ENDING}`, JSON.stringify(record), {
    flush: true,
  });
}

/** Writes a spool file by renaming it into place, so that the worker never reads half a record. */
function writeRecord(home: string, name: string, text: string, { flush }: { flush: boolean }): void {
  const path = join(spoolFolder(home), name);
  const draft = `${path}-draft`;
  mkdirSync(spoolFolder(home), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text, { mode: 0o600, flush });
    renameSync(draft, path);
  } catch {
    rmSync(draft, { force: true });
    writeInNames(path, text);
  }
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

export function readSpooled(path: string): HookRecord | undefined {
  const record = path.endsWith(BACKFILL_ENDING) ? undefined : read<HookRecord>(path);
  return record && { ...record, event: eventStoredAs(record.event) ?? record.event };
}

export function readSpooledBackfill(path: string): BackfillRecord | undefined {
  return path.endsWith(BACKFILL_ENDING) ? read(path) : undefined;
}

/** Undefined if another process has just taken the record, or a power cut left it empty. */
function read<Spooled>(path: string): Spooled | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8") || readFromNames(path));
  } catch {
    return undefined;
  }
}

export function unspool(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.size === 0) removeNames(path);
  rmSync(path, { force: true });
}
