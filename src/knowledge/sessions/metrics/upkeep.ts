// Keeps the metrics bounded, and in step with the conversations that they count.
import type { Settings } from "../../../base/settings.ts";
import { DAY_MS } from "../../../base/time.ts";
import { readMeta, writeMeta } from "../../../store/db/meta.ts";
import type { Store } from "../../../store/db/store.ts";
import { bestEffort } from "./best-effort.ts";
import { takeLoggedCalls } from "./calls.ts";

export const COUNTED = ["responses", "running_totals", "context_events", "calls"];
const BY_CONVERSATION = [...COUNTED, "circumstances"];
const PRUNED = "metrics-pruned";

/** Moves the call log into the store, and applies the size cap once a day or when the cap has changed. */
export function maintainMetrics(store: Store, settings: Settings): void {
  if (settings.mode !== "trusted" || !store.writable) return;
  bestEffort(store, () => {
    takeLoggedCalls(store, settings);
    const stamp = `${Math.floor(Date.now() / DAY_MS)} ${settings.metrics_rows}`;
    if (readMeta(store, PRUNED) === stamp) return;
    const cutoffs = BY_CONVERSATION.map((table) => [table, cutoffOf(store, table, settings.metrics_rows)] as const);
    store.writeDerived(() => {
      for (const [table, cutoff] of cutoffs) if (cutoff !== undefined) dropUpTo(store, table, cutoff);
      writeMeta(store, PRUNED, stamp);
    });
  });
}

export function forgetMetrics(store: Store, conversations: string[]): void {
  const theirs = "conversation IN (SELECT value FROM json_each(?))";
  for (const table of BY_CONVERSATION) store.run(`DELETE FROM ${table} WHERE ${theirs}`, JSON.stringify(conversations));
}

function cutoffOf(store: Store, table: string, rows: number): number | undefined {
  if ((store.value<number>(`SELECT count(*) FROM ${table}`) ?? 0) <= rows) return undefined;
  return store.value(`SELECT at FROM ${table} ORDER BY at DESC LIMIT 1 OFFSET ?`, Math.floor(rows));
}

function dropUpTo(store: Store, table: string, cutoff: number): void {
  if (table === "responses") {
    store.run(
      `INSERT INTO tasks SELECT DISTINCT project, task, NULL, 1 FROM responses WHERE at <= ? AND task IS NOT NULL
       ON CONFLICT DO UPDATE SET partial = 1`,
      cutoff,
    );
  }
  store.run(`DELETE FROM ${table} WHERE at <= ?`, cutoff);
}
