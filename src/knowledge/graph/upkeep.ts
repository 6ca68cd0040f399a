import type { TagPattern } from "../../base/setting-kinds.ts";
import { PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { EMBED_JOB } from "../../store/entries/rows.ts";
import { recordRelations, relationsOf } from "./auto-links.ts";
import type { Edge } from "./edges.ts";
import { similarByKeywords } from "./similar-by-keywords.ts";

// Each function takes the shelves of notes that it covers, retired ones included.

const SAMPLE = 10;
const HUB_LINKS = 16;
const BATCH_SIZE = 200;

const NOTES = "SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?1))";
// An entry's shelf tells its state, and is found in an index, without reading the entry.
const ACTIVE_NOTES = `SELECT seq FROM entries WHERE shelf IN (
  SELECT seq FROM shelves WHERE NOT retired AND seq IN (SELECT value FROM json_each(?1)))`;
const RETIRED = "SELECT seq FROM entries WHERE shelf IN (SELECT seq FROM shelves WHERE retired)";
const IS_DANGLING = `(+link.source IN (${RETIRED}) OR +link.target IN (${RETIRED}))`;
const MANUAL = `links AS link WHERE NOT removed AND (link.source IN (${NOTES}) OR link.target IN (${NOTES}))`;
const AUTOMATIC = `auto_links AS link WHERE link.source IN (${NOTES})`;

export interface Health {
  notes: number;
  manual: number;
  automatic: number;
  /** Active notes with no link, newest first. */
  orphans: number[];
  /** Links with a superseded or archived end. */
  dangling: { automatic: number; manual: Omit<Edge, "automatic">[] };
  hubs: { seq: number; links: number }[];
}

export function healthOf(store: Store, shelves: number[]): Health {
  const scope = JSON.stringify(shelves);
  const count = (rows: string): number => store.value(`SELECT count(*) FROM ${rows}`, scope) ?? 0;
  const degrees = store.all<{ seq: number; links: number }>(
    `SELECT seq, (SELECT count(*) FROM links WHERE (source = seq OR target = seq) AND NOT removed)
               + (SELECT count(*) FROM auto_links WHERE source = seq)
               + (SELECT count(*) FROM auto_links WHERE target = seq) AS links
     FROM (${ACTIVE_NOTES}) ORDER BY seq DESC`,
    scope,
  );
  const dangling = `SELECT source, target, type, weight, reason FROM ${MANUAL} AND type != 'supersedes' AND ${IS_DANGLING}`;
  const hubs = degrees.filter(({ links }) => links >= HUB_LINKS);
  return {
    notes: degrees.length,
    manual: count(MANUAL),
    automatic: count(AUTOMATIC),
    orphans: degrees.filter(({ links }) => links === 0).map(({ seq }) => seq),
    dangling: { automatic: count(`${AUTOMATIC} AND ${IS_DANGLING}`), manual: store.all(dangling, scope) },
    hubs: hubs.sort((a, b) => b.links - a.links).slice(0, SAMPLE),
  };
}

/** Counts, and with `apply` deletes, the automatic links that dangle or weigh less than `below`. */
export function pruneLinks(store: Store, shelves: number[], below: number, apply: boolean): number {
  const rows = `${AUTOMATIC} AND (weight < ?2 OR ${IS_DANGLING})`;
  const values = [JSON.stringify(shelves), below];
  if (apply) return store.write(() => store.run(`DELETE FROM ${rows}`, ...values).changes);
  return store.value(`SELECT count(*) FROM ${rows}`, ...values) ?? 0;
}

export function activeNotes(store: Store, shelves: number[]): number[] {
  return store.column(`${ACTIVE_NOTES} ORDER BY seq`, JSON.stringify(shelves));
}

export function dropAutomaticLinks(store: Store, shelves: number[]): void {
  store.run(`DELETE FROM ${AUTOMATIC}`, JSON.stringify(shelves));
}

/** The worker links a note as the last step of its embedding job, and reuses the vectors that exist. */
export function queueRelinking(store: Store, shelves: number[]): void {
  store.run(
    `INSERT OR IGNORE INTO jobs (kind, target, priority) SELECT ?2, seq, ?3 FROM (${ACTIVE_NOTES}) ORDER BY seq`,
    JSON.stringify(shelves),
    EMBED_JOB,
    PRIORITY.bulk,
  );
}

/** Links notes without a model, from tags, cited code, time and words alone. Yields how many notes are done. */
export function* relinkByWords(store: Store, seqs: number[], patterns: TagPattern[]): Generator<number> {
  for (let done = 0; done < seqs.length; done += BATCH_SIZE) {
    const notes = entriesBySeq(store, seqs.slice(done, done + BATCH_SIZE));
    const found = notes.map((note) => relationsOf(store, note, similarByKeywords(store, note), patterns));
    store.writeDerived(() => {
      for (const relations of found) recordRelations(store, relations);
    });
    yield done + notes.length;
  }
}

/** The topics and tags that active notes of several projects have, the most widespread first. */
export function sharedTopics(store: Store, limit: number): { name: string; projects: string[]; notes: number }[] {
  const rows = store.all<{ name: string; projects: string; notes: number }>(
    `WITH notes AS (
       SELECT seq, project, topic, tags FROM entries
       WHERE shelf IN (SELECT seq FROM shelves WHERE grouping = 'notes' AND NOT retired)
     ), labels AS (
       SELECT seq, project, lower(topic) AS label FROM notes WHERE topic IS NOT NULL
       UNION SELECT seq, project, value FROM notes, json_each(tags)
     )
     SELECT label AS name, json_group_array(DISTINCT projects.name) AS projects, count(*) AS notes
     FROM labels JOIN projects ON projects.seq = project GROUP BY label HAVING count(DISTINCT project) > 1
     ORDER BY count(DISTINCT project) DESC, notes DESC, label LIMIT ?`,
    limit,
  );
  return rows.map((row) => ({ ...row, projects: JSON.parse(row.projects).sort() }));
}
