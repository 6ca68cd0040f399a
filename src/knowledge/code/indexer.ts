import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { contentHash } from "../../base/ids.ts";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { releaseOldVectors } from "../../store/indexes/vectors.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { ensureProject } from "../../store/projects/identify.ts";
import { MAX_FILE_BYTES, skipReasonByContent, skipReasonByName } from "./file-rules.ts";
import { readTreeFile } from "./files.ts";
import { Parsers } from "./parsers.ts";
import { findVersion, type Reading, recordFiles, removeFiles } from "./records.ts";
import { weightOfPath } from "./roles.ts";
import { INDEX_FORMAT, type Sighting, surveyTree } from "./survey.ts";
import { type Tree, treeAt, treesOf } from "./trees.ts";

/** One transaction. Another process's save waits for at most one of them. */
const BATCH = { bytes: 96 * 1024, files: 100, removals: 25 };
/** The write lock lies free for this long between batches, which is longer than a waiting save sleeps. */
const PAUSE_MS = 3;
const MOST_PARSERS = 4;
const BATCHES_AHEAD_PER_PARSER = 4;

export interface Refresh {
  tree: Tree;
  /** Files whose content is new to the tree. */
  changed: number;
  removed: number;
}

/** Brings the index of a tree up to date. Its words can be searched when this returns; its vectors are queued. */
export async function indexTree(
  store: Store,
  settings: Settings,
  checkout: Checkout,
  onProgress: (done: number, total: number) => void,
): Promise<Refresh> {
  const tree = await ensureTree(store, checkout);
  const { touched, gone } = await surveyTree(store, settings, checkout);
  await removeInBatches(store, tree, gone);
  const changed = await readInBatches(store, tree, touched, onProgress);
  // Only now, so that a tree which was moved has taken over what it had at its old place.
  for (const other of treesOf(store, tree.project)) if (!existsSync(other.root)) await dropTree(store, other);
  if (changed + gone.length > 0) store.writeDerived(() => releaseOldVectors(store));
  return { tree, changed, removed: gone.length };
}

export async function dropTree(store: Store, tree: Tree): Promise<void> {
  await removeInBatches(store, tree, store.column("SELECT path FROM code_files WHERE tree = ?", tree.seq));
  store.writeDerived(() => store.run("DELETE FROM code_trees WHERE seq = ?", tree.seq));
}

async function ensureTree(store: Store, checkout: Checkout): Promise<Tree> {
  const { root } = checkout;
  const project = ensureProject(store, checkout).seq;
  const known = treeAt(store, root);
  if (known?.project === project) return known;
  if (known) await dropTree(store, known);
  const insert = "INSERT INTO code_trees (root, project) VALUES (?, ?)";
  return store.writeDerived(() => treeAt(store, root) ?? { seq: store.run(insert, root, project).seq, root, project });
}

async function removeInBatches(store: Store, tree: Tree, paths: string[]): Promise<void> {
  for (let start = 0; start < paths.length; start += BATCH.removals) {
    removeFiles(store, tree, paths.slice(start, start + BATCH.removals));
    await Bun.sleep(PAUSE_MS);
  }
}

async function readInBatches(
  store: Store,
  tree: Tree,
  touched: Sighting[],
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  await using parsers = new Parsers(Math.min(availableParallelism(), MOST_PARSERS));
  const batches = batchesOf(mainCodeFirst(touched)).map((batch) => readBatch(store, tree, batch, parsers));
  const ahead: Promise<Reading[]>[] = [];
  let done = 0;
  let changed = 0;
  for (;;) {
    while (ahead.length < parsers.most * BATCHES_AHEAD_PER_PARSER) {
      const { value: next } = batches.next();
      if (!next) break;
      // A failure is raised when its turn comes.
      next.catch(() => {});
      ahead.push(next);
    }
    const readings = await ahead.shift();
    if (!readings) return changed;
    changed += recordFiles(store, tree, readings);
    done += readings.length;
    onProgress(done, touched.length);
    await Bun.sleep(PAUSE_MS);
  }
}

/** Vectors are made in the same order, so tests and examples are the last to be found by meaning. */
function mainCodeFirst(files: Sighting[]): Sighting[] {
  const byWeight = Map.groupBy(files, ({ path }) => weightOfPath(path));
  return [...byWeight].sort(([a], [b]) => b - a).flatMap(([, group]) => group);
}

function* batchesOf(files: Sighting[]): Generator<Sighting[], undefined> {
  let batch: Sighting[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    if (file.size <= MAX_FILE_BYTES) bytes += file.size;
    if (bytes < BATCH.bytes && batch.length < BATCH.files) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function readBatch(store: Store, tree: Tree, batch: Sighting[], parsers: Parsers): Promise<Reading[]> {
  const files = batch.map((file) => readFile(store, tree, file));
  const novel = files.flatMap(({ reading, text }) => (text === undefined ? [] : [{ reading, text }]));
  const digests = await parsers.digest(novel.map(({ reading, text }) => ({ path: reading.path, text })));
  return [
    ...files.filter(({ text }) => text === undefined).map(({ reading }) => reading),
    ...novel.map(({ reading }, index) => ({ ...reading, digest: digests[index] })),
  ];
}

/** Gives the text only if it has to be parsed. */
function readFile(
  store: Store,
  tree: Tree,
  { path, stamp, size, isLink }: Sighting,
): { reading: Reading; text?: string } {
  // What a link leads to is either indexed under its own path, or is not meant to be.
  const unwanted = isLink ? "link" : skipReasonByName(path, size);
  const bytes = unwanted ? undefined : readTreeFile(tree.root, path);
  if (!bytes) return { reading: { path, stamp, skipped: unwanted ?? "unreadable" } };
  const skipped = skipReasonByContent(path, bytes);
  if (skipped) return { reading: { path, stamp, skipped } };
  const reading = { path, stamp, hash: contentHash(`${INDEX_FORMAT} ${contentHash(bytes)}`) };
  return findVersion(store, tree, path, reading.hash)
    ? { reading }
    : { reading, text: new TextDecoder().decode(bytes) };
}
