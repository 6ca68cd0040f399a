import { codeOf } from "../../../base/errors.ts";
import { contentHash } from "../../../base/ids.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import type { Anchor } from "../anchors.ts";
import { CLAIM_KINDS } from "../kinds/all.ts";
import { foldersAbove, type WorkingTree } from "../tree.ts";
import type { Verdict } from "../verdict.ts";

/**
 * That something is nowhere else rests on the whole tree, which is too much to stat at each read. Such a verdict is
 * reached anew when one of the nearest paths changes, and in any case after a while: soon if it says `fresh`.
 */
const WIDE = { paths: 32, freshMs: 10_000, failedMs: 600_000 };

export interface Reached {
  verdict: Verdict;
  /** The files and folders that it was read from. */
  restsOn: string[];
  /** It also rests on the rest of the tree, or on other branches. */
  isWide: boolean;
}

interface Kept {
  verdict: Verdict;
  paths: string[];
  /** Of the note, its anchor and the stamps of the paths. */
  state: number;
  until?: number;
}

export function keptVerdict(
  store: Store,
  entry: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
): Verdict | undefined {
  const sql = "SELECT value FROM verdict_cache WHERE entry = ? AND root = ?";
  const value = store.value<string>(sql, entry.seq, tree.checkout.root);
  if (!value) return undefined;
  const kept: Kept = JSON.parse(value);
  return Date.now() < (kept.until ?? Infinity) && kept.state === stateOf(entry, anchor, tree, kept)
    ? kept.verdict
    : undefined;
}

/** Must run in a transaction. */
export function keepVerdict(
  store: Store,
  entry: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
  reached: Reached,
): void {
  const { verdict, restsOn, isWide } = reached;
  const paths = [...new Set(restsOn)];
  if (!paths.every((path) => tree.isSettled(path))) return;
  const state = stateOf(entry, anchor, tree, { verdict, paths });
  const lifetime = verdict.status === "fresh" ? WIDE.freshMs : WIDE.failedMs;
  const kept: Kept = { verdict, paths, state, until: isWide ? Date.now() + lifetime : undefined };
  store.run(
    "INSERT OR REPLACE INTO verdict_cache VALUES (?, ?, ?)",
    entry.seq,
    tree.checkout.root,
    JSON.stringify(kept),
  );
}

function stateOf(
  { hash }: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
  { verdict, paths }: Pick<Kept, "verdict" | "paths">,
): number {
  // What fails may be excused on another branch. What holds, holds on any.
  const head = verdict.status === "fresh" ? undefined : tree.head();
  const stamps = paths.map((path) => tree.stampOf(path));
  // A version of Moorline with other kinds of claim may reach another verdict.
  return contentHash([hash, anchor?.anchored_at, Object.keys(CLAIM_KINDS), head?.branch, head?.commit, stamps].join());
}

/** Where something missing from `path` would most likely turn up. */
export async function neighboursOf(tree: WorkingTree, path: string): Promise<string[]> {
  const files = await tree.files();
  const near = new Set([".", ...foldersAbove(path)]);
  for (const prefix of [...foldersAbove(path).map((folder) => `${folder}/`), ""]) {
    for (const file of files) {
      if (near.size >= WIDE.paths) break;
      if (file.startsWith(prefix)) for (const each of [...foldersAbove(file), file]) near.add(each);
    }
  }
  return [...near];
}

/** A read never waits for a writer: what it cannot store now, it works out again next time. */
export function writeIfFree(store: Store, change: () => void): void {
  if (!store.writable || store.db.inTransaction) return;
  const busyTimeout = store.value<number>("PRAGMA busy_timeout");
  store.db.run("PRAGMA busy_timeout = 0; PRAGMA synchronous = NORMAL");
  try {
    store.db.transaction(change).immediate();
  } catch (error) {
    if (!/^SQLITE_(?:BUSY|FULL|READONLY|IOERR)/.test(codeOf(error))) throw error;
  } finally {
    store.db.run(`PRAGMA busy_timeout = ${busyTimeout}; PRAGMA synchronous = FULL`);
  }
}
