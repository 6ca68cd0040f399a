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
import { type FileResult, findVersion, recordFiles, removeFiles } from "./records.ts";
import { weightOfPath } from "./roles.ts";
import { type FileStat, findTreeChanges, INDEX_FORMAT } from "./tree-changes.ts";
import { type Tree, treeAt, treesOf } from "./trees.ts";

/** The most that one transaction handles, so that a save in another process never waits long for the lock. */
const BATCH = { bytes: 96 * 1024, files: 100, removals: 25 };
/** The pause between batches. It is longer than a waiting save's retry interval, so that the save gets the lock. */
const PAUSE_MS = 3;
const MAX_PARSERS = 4;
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
  const { touched, gone } = await findTreeChanges(store, settings, checkout);
  await removeInBatches(store, tree, gone);
  const changed = await readInBatches(store, tree, touched, onProgress);
  // Trees whose folder is gone are dropped last, so that a tree that was moved can first reuse its old index.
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
  touched: FileStat[],
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  using _bulk = store.inBulk();
  await using parsers = new Parsers(Math.min(availableParallelism(), MAX_PARSERS));
  const batches = batchesOf(mainCodeFirst(touched)).map((batch) => readBatch(store, tree, batch, parsers));
  const ahead: Promise<FileResult[]>[] = [];
  let done = 0;
  let changed = 0;
  for (;;) {
    while (ahead.length < parsers.most * BATCHES_AHEAD_PER_PARSER) {
      const { value: next } = batches.next();
      if (!next) break;
      // Avoids an unhandled rejection. The error is thrown below, when this batch is awaited.
      next.catch(() => {});
      ahead.push(next);
    }
    const results = await ahead.shift();
    if (!results) return changed;
    changed += recordFiles(store, tree, results);
    done += results.length;
    onProgress(done, touched.length);
    await Bun.sleep(PAUSE_MS);
  }
}

/** Orders the files so that main code is indexed, and so also embedded, before tests and examples. */
function mainCodeFirst(files: FileStat[]): FileStat[] {
  const byWeight = Map.groupBy(files, ({ path }) => weightOfPath(path));
  return [...byWeight].sort(([a], [b]) => b - a).flatMap(([, group]) => group);
}

function* batchesOf(files: FileStat[]): Generator<FileStat[], undefined> {
  let batch: FileStat[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    if (file.size <= MAX_FILE_BYTES) bytes += file.size;
    if (bytes < BATCH.bytes && batch.length < BATCH.files) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

async function readBatch(store: Store, tree: Tree, batch: FileStat[], parsers: Parsers): Promise<FileResult[]> {
  const files = batch.map((file) => readFile(store, tree, file));
  const unparsed = files.flatMap(({ result, text }) => (text === undefined ? [] : [{ result, text }]));
  const analyses = await parsers.analyse(unparsed.map(({ result, text }) => ({ path: result.path, text })));
  return [
    ...files.filter(({ text }) => text === undefined).map(({ result }) => result),
    ...unparsed.map(({ result }, index) => ({ ...result, analysis: analyses[index] })),
  ];
}

/** Gives the text only if it has to be parsed. */
function readFile(
  store: Store,
  tree: Tree,
  { path, stamp, size, isLink }: FileStat,
): { result: FileResult; text?: string } {
  // Symbolic links are skipped: the target is either indexed under its own path, or is not meant to be indexed.
  const unwanted = isLink ? "link" : skipReasonByName(path, size);
  const bytes = unwanted ? undefined : readTreeFile(tree.root, path);
  if (!bytes) return { result: { path, stamp, skipped: unwanted ?? "unreadable" } };
  const skipped = skipReasonByContent(path, bytes);
  if (skipped) return { result: { path, stamp, skipped } };
  const result = { path, stamp, hash: contentHash(`${INDEX_FORMAT} ${contentHash(bytes)}`) };
  return findVersion(store, tree, path, result.hash) ? { result } : { result, text: new TextDecoder().decode(bytes) };
}
