// Checks that a row's values are valid. SQLite keeps no checksums, so its own check misses a changed bit in a value.
import { type EntryRow, fromRow, KINDS, STATES } from "../../store/entries/entry.ts";
import { hashOf } from "../../store/entries/rows.ts";

export type Row = Record<string, string | number | Uint8Array | null>;

/** The columns that hold JSON, by table. */
const JSON_COLUMNS: Record<string, string[]> = {
  entries: ["tags"],
  revisions: ["parents", "content"],
  anchors: ["claims"],
  conversations: ["ledger"],
  transcripts: ["cursor"],
  import_batches: ["changes"],
  shared_files: ["links"],
  code_versions: ["imports"],
  verdict_cache: ["value"],
  collaborations: ["state"],
  collab_messages: ["payload"],
  consolidations: ["plan", "open", "applied"],
  transcript_scans: ["progress"],
  places: ["remotes"],
  tree_states: ["files"],
  proof_runs: ["result"],
};

/** The tables whose rows `isValidRow` can check. */
export const CHECKED_TABLES = [...Object.keys(JSON_COLUMNS), "archive"];

export function isValidRow(table: string, row: Row): boolean {
  try {
    for (const column of JSON_COLUMNS[table] ?? []) JSON.parse(String(row[column] ?? null));
    if (table === "archive") Bun.zstdDecompressSync(row.zstd as Uint8Array);
    if (table !== "entries") return true;
    const entry = fromRow(row as unknown as EntryRow);
    return KINDS.includes(entry.kind) && STATES.includes(entry.state) && hashOf(entry) === entry.hash;
  } catch {
    return false;
  }
}
