// What went into agents' context: Moorline's own answers, the notes in them, and files read again and again.

import type { Store } from "../../../store/db/store.ts";
import { shelvesIn } from "../../../store/indexes/shelves.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import { quantile, sum } from "./arithmetic.ts";
import type { CallSummary, Report } from "./report-types.ts";
import { IN_SCOPE, QUARTER_MS, SELECTED, type Selection, valuesOf } from "./selection.ts";

const LISTED = 20;
/** The fewest reads for which a file is listed. Two are routine, since agents read a file again after editing it. */
const REREADS = 3;
/** SQL for estimated tokens: four bytes to a token, rounded up for each answer, as budgets count them. */
const TOKENS = "sum((bytes + 3) / 4)";

export interface CallSlice {
  project: number;
  task: string | null;
  last_at: number;
  tokens: number;
}

/** Estimated tokens of our own calls, including calls before the period, since a task's total needs them. */
export function callSlicesOf(store: Store, selection: Selection): CallSlice[] {
  const sql = `SELECT project, task, max(at) AS last_at, ${TOKENS} AS tokens FROM calls WHERE ${IN_SCOPE}
               GROUP BY at / ${QUARTER_MS}, at >= ?3, project, task`;
  return store.all(sql, ...valuesOf(selection));
}

export function ownCalls(store: Store, selection: Selection): Report["estimated"] {
  const sql = `SELECT door, name, count(*) AS calls, sum(failed) AS failed, ${TOKENS} AS estimated_tokens,
                 json_group_array(CAST(10 * ms + 0.5 AS INTEGER)) AS tenths
               FROM calls WHERE ${SELECTED} GROUP BY door, name ORDER BY estimated_tokens DESC`;
  const calls = store.all<CallSummary & { tenths: string }>(sql, ...valuesOf(selection)).map(({ tenths, ...row }) => {
    const times: number[] = JSON.parse(tenths);
    const ms = (share: number): number => Math.round(quantile(times, share) ?? 0) / 10;
    return { ...row, median_ms: ms(0.5), p95_ms: ms(0.95) };
  });
  return { tokens: sum(calls.map((call) => call.estimated_tokens)), calls };
}

export function mapLoads(store: Store, selection: Selection): Report["maps"] {
  const sql = `SELECT map, count(*) FROM calls WHERE map IS NOT NULL AND ${SELECTED} GROUP BY map`;
  return {
    fresh: 0,
    stale: 0,
    missing: 0,
    ...Object.fromEntries(store.rows<[string, number]>(sql, ...valuesOf(selection))),
  };
}

export function occupancyOf(store: Store, selection: Selection): Report["occupancy"] & { conversations: number } {
  const filled = "(input + output + cache_read + cache_write)";
  const peaks = store.all<{ tokens: number; share: number | null; is_own: 0 | 1 }>(
    `SELECT max(${filled}) AS tokens, max(1.0 * ${filled} / context_window) AS share,
       (SELECT parent FROM conversations WHERE conversations.id = conversation) IS NULL AS is_own
     FROM responses WHERE conversation IS NOT NULL AND ${SELECTED} GROUP BY conversation`,
    ...valuesOf(selection),
  );
  const tokens = peaks.map((peak) => peak.tokens);
  const compactions = `SELECT count(*) FROM context_events WHERE path IS NULL AND ${SELECTED}`;
  return {
    conversations: peaks.filter(({ is_own }) => is_own).length,
    median_peak_tokens: quantile(tokens, 0.5),
    peak_tokens: quantile(tokens, 1),
    peak_share: quantile(
      peaks.flatMap(({ share }) => share ?? []),
      1,
    ),
    compactions: store.value(compactions, ...valuesOf(selection)) ?? 0,
  };
}

export function rereadFiles(store: Store, selection: Selection): Report["rereads"] {
  const sql = `SELECT path, (SELECT name FROM projects WHERE seq = project) AS project, count(*) AS reads,
                 count(DISTINCT conversation) AS conversations
               FROM context_events WHERE path IS NOT NULL AND ${SELECTED} GROUP BY context_events.project, path
               HAVING reads >= ${REREADS} ORDER BY reads DESC, path LIMIT ${LISTED}`;
  return store.all(sql, ...valuesOf(selection));
}

export interface NoteCounts {
  total: number;
  used: number;
  most: [seq: number, uses: number][];
  /** Notes that were never served, oldest first, since those have had the most chances. */
  never: number[];
}

/** How often notes were served, counted over the active notes that the selected calls could have returned. */
export function noteCounts(store: Store, selection: Selection): NoteCounts {
  const projects = selection.project === null ? undefined : [GLOBAL, selection.project];
  const shelves = JSON.stringify(shelvesIn(store, { projects, groups: ["notes"] }).map(({ seq }) => seq));
  const notes = store.column<number>(
    "SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) ORDER BY created_at",
    shelves,
  );
  const sql = `SELECT entry, count(*) FROM calls CROSS JOIN served ON call = id WHERE ${SELECTED} GROUP BY entry`;
  const uses = new Map(store.rows<[number, number]>(sql, ...valuesOf(selection)));
  const used = notes.filter((seq) => uses.has(seq)).map((seq): [number, number] => [seq, uses.get(seq) ?? 0]);
  return {
    total: notes.length,
    used: used.length,
    most: used.sort((a, b) => b[1] - a[1]).slice(0, LISTED),
    never: notes.filter((seq) => !uses.has(seq)).slice(0, LISTED),
  };
}
