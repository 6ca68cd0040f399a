// Reading rules. Hooks import this file, so it stays light.
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { IS_FOREIGN } from "../../store/entries/foreign.ts";
import { IS_LEARNT, isLearnt, RULE_SOURCE } from "../../store/entries/learnt.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { covers, gistOf } from "./gist.ts";

/** A longer preference is a document, which touches on many things in passing. */
export const MAX_RULE_CHARS = 600;
const MAX_COMPARED = 1000;
const NOTE_SHELVES = "SELECT seq FROM shelves WHERE grouping = 'notes'";

/** The latest preferences of a project and the global ones, whatever their state. */
export function preferencesOf(store: Store, project: number): Entry[] {
  const sql = `SELECT * FROM entries INDEXED BY entries_preferred WHERE shelf IN (${NOTE_SHELVES} AND project IN (?, ${GLOBAL}))
               AND kind = 'preference' AND length(text) <= ${MAX_RULE_CHARS} ORDER BY seq DESC LIMIT ${MAX_COMPARED}`;
  return store.all<EntryRow>(sql, project).map(fromRow);
}

/** The text of each preference in force that the user saved, pinned ones too. */
export function savedPreferences(store: Store, project: number = GLOBAL): string[] {
  const sql = `SELECT text FROM entries INDEXED BY entries_preferred WHERE shelf IN (${NOTE_SHELVES} AND NOT retired AND project IN (?, ${GLOBAL}))
               AND kind = 'preference' AND NOT ${IS_FOREIGN} AND length(text) <= ${MAX_RULE_CHARS} LIMIT ${MAX_COMPARED}`;
  return store.column(sql, project);
}

/** The rules that were learnt from these messages, and are not yet the user's own. All are given by `seq`. */
export function rulesLearntFrom(store: Store, messages: number[]): number[] {
  const sql = `WITH said AS (SELECT entries.id, session FROM json_each(?) CROSS JOIN entries ON seq = value)
               SELECT seq FROM entries WHERE session IN (SELECT session FROM said) AND ${IS_LEARNT}
               AND source IN (SELECT '${RULE_SOURCE}' || id FROM said)`;
  return store.column(sql, JSON.stringify(messages));
}

/** Those of the entries that are learnt rules which another project has learnt too, and no global note states. */
export function statedElsewhere(store: Store, entries: Entry[]): Entry[] {
  const rules = entries.filter((entry) => isLearnt(entry) && entry.state === "active");
  if (rules.length === 0) return [];
  const sql = `SELECT project, text FROM entries WHERE shelf IN (${NOTE_SHELVES} AND NOT retired)
               AND (${IS_LEARNT} OR kind = 'preference' AND project = ${GLOBAL}) ORDER BY seq DESC LIMIT ${MAX_COMPARED}`;
  const others = store.rows<[number, string]>(sql).map(([project, text]) => ({ project, gist: gistOf(text) }));
  return rules.filter((rule) => {
    const own = gistOf(rule.text);
    const projects = others.filter(({ gist }) => covers(gist, own)).map(({ project }) => project);
    return !projects.includes(GLOBAL) && projects.some((project) => project !== rule.project);
  });
}
