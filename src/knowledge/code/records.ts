import { derivedId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import type { Draft } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { deleteEntries, insertEntries } from "../../store/entries/rows.ts";
import { holdVectors } from "../../store/indexes/vectors.ts";
import type { FileAnalysis } from "./analyse-file.ts";
import type { Chunk } from "./chunks.ts";
import type { SkipReason } from "./file-rules.ts";
import type { Tree } from "./trees.ts";

// The only code that writes the index. Each step reads what it builds on inside its own transaction,
// so a run can be killed at any point, and two runs can overlap.

interface Content {
  hash: number;
  /** Left out if the project has this content already. */
  analysis?: FileAnalysis;
}

type PlacedChunk = Chunk & { path: string; version: number };

/** The result of reading one file: its content, or why it was skipped. */
export type FileResult = { path: string; stamp: number } & (Content | { skipped: SkipReason });

/** The version of this content at this path, if any tree of the project has it. */
export function findVersion(store: Store, { project }: Tree, path: string, hash: number): number | undefined {
  return store.value(
    `SELECT version FROM code_trees CROSS JOIN code_files ON tree = code_trees.seq AND path = ?
     CROSS JOIN code_versions ON code_versions.seq = version WHERE project = ? AND hash = ?`,
    path,
    project,
    hash,
  );
}

/** Gives the number of files whose content is new to the tree. */
export function recordFiles(store: Store, tree: Tree, results: FileResult[]): number {
  return store.writeDerived(() => {
    const replaced: (number | undefined)[] = [];
    const chunks: PlacedChunk[] = [];
    for (const result of results) {
      const { path, stamp } = result;
      const version = "hash" in result ? versionFor(store, tree, path, result, chunks) : null;
      // Another run removed the version that this one meant to share. The next run reads the file again.
      if (version === undefined) continue;
      const before = store.value<number>("SELECT version FROM code_files WHERE tree = ? AND path = ?", tree.seq, path);
      const skipped = "skipped" in result ? result.skipped : null;
      store.run("INSERT OR REPLACE INTO code_files VALUES (?, ?, ?, ?, ?)", tree.seq, path, stamp, version, skipped);
      if ((before ?? null) !== version) replaced.push(before);
    }
    addChunks(store, tree, chunks);
    dropUnusedVersions(store, replaced);
    return replaced.length;
  });
}

export function removeFiles(store: Store, tree: Tree, paths: string[]): void {
  store.writeDerived(() => {
    const sql = "DELETE FROM code_files WHERE tree = ? AND path = ? RETURNING version";
    const versions = paths.map((path) => store.value<number>(sql, tree.seq, path));
    dropUnusedVersions(store, versions);
  });
}

/** A new version's chunks are added to `chunks`, so that the keyword index is written once for many files. */
function versionFor(
  store: Store,
  tree: Tree,
  path: string,
  { hash, analysis }: Content,
  chunks: PlacedChunk[],
): number | undefined {
  const shared = findVersion(store, tree, path, hash);
  if (shared !== undefined || !analysis) return shared;
  const { seq: version } = store.run(
    "INSERT INTO code_versions (hash, lines, has_errors, imports) VALUES (?, ?, ?, ?)",
    hash,
    analysis.lines,
    analysis.hasErrors,
    JSON.stringify(analysis.imports),
  );
  analysis.symbols.forEach(({ name, qualifiedName, kind, startLine, endLine, signature }, position) => {
    const values = [version, position, name, qualifiedName, kind, startLine, endLine, signature];
    store.run("INSERT INTO code_symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ...values);
  });
  for (const chunk of analysis.chunks) chunks.push({ ...chunk, path, version });
  return version;
}

/** A chunk's id derives from its text, so what an edit left alone keeps its entry and its vectors. */
function addChunks(store: Store, { project }: Tree, chunks: PlacedChunk[]): void {
  const placed = chunks.map((chunk) => ({ ...chunk, id: derivedId(project, chunk.path, chunk.title, chunk.text) }));
  const seqs = new Map<string, number>();
  const drafts = new Map<string, Draft>();
  for (const { id, path, title, text } of placed) {
    const seq = store.value<number>("SELECT seq FROM entries WHERE id = ?", id);
    if (seq === undefined) drafts.set(id, { id, project, kind: "chunk", source: path, topic: title || null, text });
    else seqs.set(id, seq);
  }
  for (const { id, seq } of insertEntries(store, [...drafts.values()])) seqs.set(id, seq);
  for (const { id, version, startLine, endLine } of placed) {
    store.run("INSERT OR IGNORE INTO code_chunks VALUES (?, ?, ?, ?)", version, seqs.get(id) ?? 0, startLine, endLine);
  }
}

function dropUnusedVersions(store: Store, versions: (number | undefined)[]): void {
  const released = versions.flatMap((version) => {
    if (version === undefined || store.value("SELECT 1 FROM code_files WHERE version = ? LIMIT 1", version)) return [];
    store.run("DELETE FROM code_versions WHERE seq = ?", version);
    store.run("DELETE FROM code_symbols WHERE version = ?", version);
    return store.column<number>("DELETE FROM code_chunks WHERE version = ? RETURNING entry", version);
  });
  const unused = released.filter((seq) => !store.value("SELECT 1 FROM code_chunks WHERE entry = ? LIMIT 1", seq));
  const entries = entriesBySeq(store, unused);
  for (const { hash } of entries) holdVectors(store, hash);
  deleteEntries(store, entries);
}
