// Finds the wording that an entry had when a hook injected it.
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import type { Content, Entry } from "../../store/entries/entry.ts";
import { type Revision, revisionsOf } from "../../store/entries/revisions.ts";
import { hashOf } from "../../store/entries/rows.ts";
import { conversationById } from "./conversations.ts";
import { ledgerId } from "./ledgers.ts";
import { TRACE_SPEAKER } from "./trace.ts";

/** `not_kept`: it has changed, and no revision holds the old text. `unknown`: it may have changed. */
export type Wording = "same" | "changed" | "not_kept" | "unknown";

export interface AsInjected {
  wording: Wording;
  /** Empty unless the wording is known. */
  text: string;
}

export interface InjectionRecord {
  at: number;
  /** The worktree of the conversation. */
  root: string;
  /** The hash of the entry's text at the time. Null if the first release, which recorded none, injected it. */
  hash: number | null;
}

/** A client writes the last rows of a turn just after its hook. */
const AFTER_HOOK_MS = 5000;

export function asInjected(store: Store, entry: Entry, injection: InjectionRecord): AsInjected {
  const text = injection.hash === null ? textByTime(store, entry, injection) : textByHash(store, entry, injection.hash);
  if (text === undefined) return { wording: injection.hash === null ? "unknown" : "not_kept", text: "" };
  return { wording: text === entry.text ? "same" : "changed", text };
}

function textByHash(store: Store, entry: Entry, hash: number): string | undefined {
  if (entry.hash === hash) return entry.text;
  const contents: Content[] = revisionsOf(store, entry).map(({ content }) => content);
  return contents.find((content) => hashOf({ ...entry, ...content }) === hash)?.text;
}

function textByTime(store: Store, entry: Entry, { at, root }: InjectionRecord): string | undefined {
  if (entry.shared) return hasFileSince(store, entry, root, at) ? entry.text : undefined;
  if (entry.session && (entry.id === ledgerId(entry.session) || entry.speaker === TRACE_SPEAKER)) {
    return wasReadBy(store, entry.session, at) ? entry.text : undefined;
  }
  const revisions = revisionsOf(store, entry);
  if (revisions.length === 0) return entry.text;
  const arrivals = revisions.map(arrivalTimes(store, entry));
  // The injected revision is the last one known to have arrived by then, or a later one whose arrival time is unknown.
  const first = Math.max(
    arrivals.findLastIndex((time) => time !== undefined && time <= at),
    0,
  );
  const end = arrivals.findIndex((time, index) => index > first && time !== undefined && time > at);
  const texts = new Set(revisions.slice(first, end < 0 ? undefined : end).map(({ content }) => content.text));
  return texts.size === 1 ? [...texts][0] : undefined;
}

/** Whether a shared note's file is unchanged since `at`. A hook injects the note only while it agrees with the file. */
function hasFileSince(store: Store, { seq }: Entry, root: string, at: number): boolean {
  const path = store.value<string>("SELECT path FROM shared_files WHERE entry = ? AND root = ?", seq, root);
  const file = path === undefined ? undefined : statSync(join(root, path), { throwIfNoEntry: false });
  return file !== undefined && file.ctimeMs <= at;
}

/**
 * Whether the whole conversation was recorded by `at`. False if no hook ended its last turn, which is then read later.
 */
function wasReadBy(store: Store, id: string, at: number): boolean {
  const { last_at = 0, seen_at = 0 } = conversationById(store, id) ?? {};
  return last_at <= at && (seen_at === 0 || last_at <= seen_at + AFTER_HOOK_MS);
}

/**
 * When a revision reached this store, by this machine's clock. One that was imported or synced is dated by its source,
 * and sync keeps no record of when it came.
 */
function arrivalTimes(store: Store, { seq }: Entry): (revision: Revision) => number | undefined {
  const device = readMeta(store, "device");
  const hasSynced = existsSync(join(dirname(store.path), "sync.lock"));
  const imported = (list: string, test: string, ...values: number[]): number | undefined =>
    store.value(`SELECT stored_at FROM import_batches, json_each(changes, '$.${list}') WHERE ${test}`, ...values);
  return ({ number, action, device: writtenOn, created_at }) => {
    const isOwn = writtenOn === device;
    if (hasSynced && (!isOwn || action === "merge" || action === "conflict")) return undefined;
    if (!isOwn) return imported("entries", "value = ?", seq) ?? created_at;
    if (action !== "import") return created_at;
    return imported("revised", "json_extract(value, '$[0]') = ? AND json_extract(value, '$[1]') = ?", seq, number);
  };
}
