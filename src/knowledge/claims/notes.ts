// What can be asked about a note's claims without reading them. Every command loads this file, but not anchors.ts.
import type { Store } from "../../store/db/store.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { IS_LEARNT, isLearnt } from "../../store/entries/learnt.ts";
import { PROOF_KEY_PREFIX } from "./commands/proof-notes.ts";

/** Only notes make claims. A message or a diary entry tells what happened, which no later edit makes untrue. */
export function makesClaims({ kind }: Pick<Entry, "kind">): boolean {
  return groupOf(kind) === "notes";
}

/** A learnt rule is a note too, but only quotes a message, and is checked as that is. */
export function goesByAnchor(entry: Entry): boolean {
  return makesClaims(entry) && !isLearnt(entry);
}

/** The notes that have claims, a command or a proof run, are learnt, or were never anchored. The most important come first. */
export function notesThatMayCite(store: Store, shelves: number[]): number[] {
  return store.column(
    `SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?))
       AND (verify IS NOT NULL OR key GLOB '${PROOF_KEY_PREFIX}*' OR ${IS_LEARNT}
         OR NOT EXISTS (SELECT 1 FROM anchors WHERE entry = seq AND anchors.hash = entries.hash AND claims = '[]'
                          AND NOT is_outdated))
     ORDER BY importance DESC, seq DESC`,
    JSON.stringify(shelves),
  );
}

/** Gives a copy of a note the anchor of the wording that was copied, if that has one. Must run in a transaction. */
export function copyAnchor(store: Store, from: Pick<Entry, "seq" | "hash">, to: Entry): void {
  const tables = { anchors: "branch, git_commit, anchored_at, claims, is_outdated", cited_paths: "path" };
  for (const [table, columns] of Object.entries(tables)) {
    const sql = `INSERT OR REPLACE INTO ${table} SELECT ?, ?, ${columns} FROM ${table} WHERE entry = ? AND hash = ?`;
    store.run(sql, to.seq, to.hash, from.seq, from.hash);
  }
}
