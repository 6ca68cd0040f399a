// Fills an empty store with the rows of a damaged one, and with a backup's where those are missing.
import type { Store } from "../../store/db/store.ts";
import type { DamagedStore } from "./damaged-store.ts";
import { isValidRow, type Row } from "./rows.ts";

/** The tables that are not copied, since they are rebuilt from the entries and the working trees. */
const DERIVED = [
  "shelves",
  "vector_signs",
  "auto_links",
  "suspected_conflicts",
  "verdict_cache",
  "code_files",
  "code_versions",
  "code_symbols",
  "code_chunks",
];
const PROGRESS_EVERY = 1000;

interface Column {
  name: string;
  type: string;
}

/** The tables whose rows are carried over. */
export function keptTables(store: Store): string[] {
  const sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'";
  return store.column<string>(sql).filter((table) => !DERIVED.includes(table));
}

/** Copies every valid row that can be read, and returns the tables that may be missing rows. */
export function copyFromDamagedStore(
  store: Store,
  damagedStore: DamagedStore,
  progress: (message: string) => void,
): string[] {
  return keptTables(store).filter((table) => {
    const columns = store.all<Column>("SELECT name, type FROM pragma_table_info(?)", table);
    const names = columns.map(({ name }) => `"${name}"`);
    const places = columns.map(() => "?");
    const insert = `INSERT OR IGNORE INTO "${table}" (${names}) VALUES (${places})`;
    let read = 0;
    let refused = 0;
    for (const row of damagedStore.rows(table)) {
      if (read++ % PROGRESS_EVERY === 0) progress(`Reading ${table}: ${read} rows`);
      if (row.kind === "chunk") continue;
      const isSound = columns.every((column) => hasType(row, column)) && isValidRow(table, row);
      if (!isSound || !store.run(insert, ...columns.map(({ name }) => row[name] ?? null)).changes) refused++;
    }
    return refused > 0 || !damagedStore.isWhole(table);
  });
}

/** Fills only the damaged `tables` from the backup. In any other, a row that only the backup has was deleted since. */
export function copyFromBackup(store: Store, tables: string[]): void {
  // Tombstones are always copied, so that a purge is not undone even if its row was lost unnoticed.
  for (const table of new Set([...tables, "tombstones"])) {
    const wanted = table === "entries" ? "WHERE kind != 'chunk'" : "";
    store.db.run(`INSERT OR IGNORE INTO main."${table}" SELECT * FROM backup."${table}" ${wanted}`);
  }
}

function hasType(row: Row, { name, type }: Column): boolean {
  const value = row[name] ?? null;
  if (value === null) return true;
  return type === "BLOB" ? value instanceof Uint8Array : typeof value === (type === "TEXT" ? "string" : "number");
}
