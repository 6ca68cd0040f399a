import { codeOf } from "../../../base/errors.ts";
import { contentHash } from "../../../base/ids.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import type { Anchor } from "../anchors.ts";
import { CLAIM_KINDS } from "../kinds/all.ts";
import { foldersAbove, type WorkingTree } from "../tree.ts";
import type { Verdict } from "../verdict.ts";

/**
 * A verdict such as "it is gone" depends on the whole tree, which is too large to stat at each read. So it is cached
 * until one of the nearest paths changes, or it expires, which a `fresh` one does sooner.
 */
const WHOLE_TREE = { paths: 32, freshMs: 10_000, failedMs: 600_000 };

export interface CheckResult {
  verdict: Verdict;
  /** The files and folders that the verdict depends on. */
  restsOn: string[];
  /** The verdict also depends on the rest of the tree, or on other branches. */
  restsOnWholeTree: boolean;
}

interface CachedVerdict {
  verdict: Verdict;
  paths: string[];
  /** A hash of all that the verdict depends on: see `stateOf`. */
  state: number;
  until?: number;
}

export function cachedVerdict(
  store: Store,
  entry: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
): Verdict | undefined {
  const sql = "SELECT value FROM verdict_cache WHERE entry = ? AND root = ?";
  const value = store.value<string>(sql, entry.seq, tree.checkout.root);
  if (!value) return undefined;
  const cached: CachedVerdict = JSON.parse(value);
  return Date.now() < (cached.until ?? Infinity) && cached.state === stateOf(entry, anchor, tree, cached)
    ? cached.verdict
    : undefined;
}

/** Must run in a transaction. */
export function cacheVerdict(
  store: Store,
  entry: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
  result: CheckResult,
): void {
  const { verdict, restsOn, restsOnWholeTree } = result;
  const paths = [...new Set(restsOn)];
  if (!paths.every((path) => tree.isSettled(path))) return;
  const state = stateOf(entry, anchor, tree, { verdict, paths });
  const lifetime = verdict.status === "fresh" ? WHOLE_TREE.freshMs : WHOLE_TREE.failedMs;
  const cached: CachedVerdict = { verdict, paths, state, until: restsOnWholeTree ? Date.now() + lifetime : undefined };
  store.run(
    "INSERT OR REPLACE INTO verdict_cache VALUES (?, ?, ?)",
    entry.seq,
    tree.checkout.root,
    JSON.stringify(cached),
  );
}

function stateOf(
  { hash }: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
  { verdict, paths }: Pick<CachedVerdict, "verdict" | "paths">,
): number {
  // A claim that fails may be excused by an unmerged branch, so only a `fresh` verdict is independent of HEAD.
  const head = verdict.status === "fresh" ? undefined : tree.head();
  const stamps = paths.map((path) => tree.stampOf(path));
  // A version of Moorline with other kinds of claim may reach another verdict.
  return contentHash([hash, anchor?.anchored_at, Object.keys(CLAIM_KINDS), head?.branch, head?.commit, stamps].join());
}

/** The files and folders nearest to `path`, where something that is missing from it would most likely return. */
export async function neighboursOf(tree: WorkingTree, path: string): Promise<string[]> {
  const files = await tree.files();
  const near = new Set([".", ...foldersAbove(path)]);
  for (const prefix of [...foldersAbove(path).map((folder) => `${folder}/`), ""]) {
    for (const file of files) {
      if (near.size >= WHOLE_TREE.paths) break;
      if (file.startsWith(prefix)) for (const each of [...foldersAbove(file), file]) near.add(each);
    }
  }
  return [...near];
}

/** Makes the change unless the store is busy or cannot be written. A read never waits to fill a cache. */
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
