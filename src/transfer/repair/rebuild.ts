// Makes salvaged rows into a store again.

import { INDEX_JOB } from "../../knowledge/code/queue.ts";
import { queueCapture } from "../../knowledge/sessions/capture-queue.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { groupOf, type Kind } from "../../store/entries/entry.ts";
import { queueEveryEmbedding, reindexKeywords } from "../../store/entries/rows.ts";
import { shelfFor } from "../../store/indexes/shelves.ts";
import { holdVectors } from "../../store/indexes/vectors.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { keptTables } from "./salvage.ts";

/** The columns that name an entry by its `seq`, other than those called `entry`. */
const OTHER_REFERENCES = { links: ["source", "target"], conflict_opinions: ["older", "newer"] };

/** Rebuilds the shelves and the keyword index. */
export function rebuildCatalog(store: Store): void {
  const sql = "SELECT DISTINCT project, kind, state FROM entries";
  for (const [project, kind, state] of store.rows<[number, Kind, string]>(sql)) {
    const shelf = shelfFor(store, project, groupOf(kind), state !== "active");
    const those = "project = ? AND kind = ? AND state = ?";
    store.run(`UPDATE entries SET shelf = ? WHERE ${those}`, shelf, project, kind, state);
  }
  reindexKeywords(store);
}

/** Deletes rows that refer to a lost entry, and creates a project for rows that refer to a lost one. */
export function repairReferences(store: Store): void {
  store.run("UPDATE facts SET entry = NULL WHERE entry NOT IN (SELECT seq FROM entries)");
  const holders = (column: string): string[] =>
    keptTables(store).filter((table) =>
      store.value("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column),
    );
  const references = {
    // Rows of `injections` are kept even when their entry is gone.
    ...Object.fromEntries(
      holders("entry")
        .filter((table) => table !== "injections")
        .map((table) => [table, ["entry"]]),
    ),
    ...OTHER_REFERENCES,
  };
  for (const [table, columns] of Object.entries(references)) {
    for (const column of columns) store.run(`DELETE FROM ${table} WHERE ${column} NOT IN (SELECT seq FROM entries)`);
  }
  for (const table of ["entries", "facts", "places", "conversations"]) {
    store.run(`INSERT OR IGNORE INTO projects (seq, id, name)
               SELECT project, lower(hex(randomblob(12))), 'recovered-' || project
               FROM ${table} WHERE project != ${GLOBAL} GROUP BY project`);
  }
}

/** Queues the worker's jobs for the derived data that needs a model, a parser or a transcript. */
export function queueRebuildJobs(store: Store, { rereadTranscripts }: { rereadTranscripts: boolean }): void {
  store.run("UPDATE jobs SET attempts = 0");
  queueEveryEmbedding(store);
  const unused = "SELECT hash FROM vectors WHERE hash NOT IN (SELECT hash FROM entries)";
  for (const hash of store.column<number>(unused)) holdVectors(store, hash);
  for (const root of store.column<string>("SELECT root FROM code_trees"))
    enqueue(store, INDEX_JOB, root, PRIORITY.withoutEmbedding);
  if (!rereadTranscripts) return;
  store.run("UPDATE transcripts SET cursor = NULL, stamp = NULL");
  for (const id of store.column<string>("SELECT id FROM conversations WHERE path IS NOT NULL")) queueCapture(store, id);
}
