import type { TagPattern } from "../../base/setting-kinds.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { newestWithAll, seqOfPosting } from "../../store/indexes/keyword-index.ts";
import { termsOf } from "../../store/indexes/terms.ts";
import { recordSuspectedConflict } from "./conflicts.ts";
import { SIGNALS } from "./edges.ts";
import { type Candidate, type Conflict, suspectedConflicts } from "./find-conflicts.ts";
import { withPatternTags } from "./pattern-tags.ts";

type Signals = Record<(typeof SIGNALS)[number], number>;

/** The weight of each signal. Time alone never makes a link, and tags alone do only when nearly all are shared. */
const SHARES: Signals = { meaning: 0.8, tags: 0.25, code: 0.35, time: 0.1 };
const MIN_WEIGHT = 0.2;
const LINKS_PER_NOTE = 5;
const CLOSE_IN_TIME_MS = 30 * 60_000;
/**
 * Limits on the candidates: how many of a note's tags and cited files are looked up, and how many notes a lookup gives.
 */
const PEERS = { lists: 3, each: 4 };

export interface Relations {
  note: Entry;
  links: { other: Entry; weight: number; signals: number }[];
  conflicts: Conflict[];
}

export function isLinkable({ kind, state }: Entry): boolean {
  return state === "active" && groupOf(kind) === "notes";
}

/**
 * The links and conflicts that a note seems to have on its own shelf. `neighbours` are the notes nearest in meaning.
 */
export function relationsOf(store: Store, note: Entry, neighbours: Candidate[], patterns: TagPattern[]): Relations {
  const tags = new Set(withPatternTags(note, patterns));
  const citingSame = new Set(citingSameCode(store, note));
  const peers = new Set([...citingSame, ...withSameTags(store, note, tags), ...justBefore(store, note)]);
  for (const { seq } of [note, ...neighbours.map(({ entry }) => entry)]) peers.delete(seq);
  const candidates = [...neighbours, ...entriesBySeq(store, [...peers]).map((entry) => ({ entry, closeness: 0 }))];
  const links = candidates.map(({ entry: other, closeness }) => {
    const theirs = new Set(withPatternTags(other, patterns));
    const strengths: Signals = {
      meaning: closeness,
      tags: tags.intersection(theirs).size / (tags.union(theirs).size || 1),
      code: Number(citingSame.has(other.seq)),
      time: Math.max(0, 1 - Math.abs(note.created_at - other.created_at) / CLOSE_IN_TIME_MS),
    };
    const weight = Math.sumPrecise(SIGNALS.map((signal) => SHARES[signal] * strengths[signal]));
    const signals = Math.sumPrecise(SIGNALS.map((signal, bit) => Number(strengths[signal] > 0) << bit));
    return { other, weight: Math.min(1, Math.round(weight * 100) / 100), signals };
  });
  const strong = links.filter(({ weight }) => weight >= MIN_WEIGHT);
  return {
    note,
    links: strong.sort((a, b) => b.weight - a.weight || b.other.seq - a.other.seq).slice(0, LINKS_PER_NOTE),
    conflicts: suspectedConflicts(note, neighbours),
  };
}

/**
 * Stores the relations. Skips a pair that someone has linked or unlinked, and notes that changed after the comparison.
 */
export function recordRelations(store: Store, { note, links, conflicts }: Relations): void {
  for (const { other, weight, signals } of links) {
    store.run(
      `INSERT OR REPLACE INTO auto_links SELECT max(?1, ?3), min(?1, ?3), ?5, ?6
       WHERE (SELECT hash FROM entries WHERE seq = ?1) = ?2 AND (SELECT hash FROM entries WHERE seq = ?3) = ?4
         AND NOT EXISTS (SELECT 1 FROM links WHERE source = ?1 AND target = ?3)
         AND NOT EXISTS (SELECT 1 FROM links WHERE source = ?3 AND target = ?1)`,
      note.seq,
      note.hash,
      other.seq,
      other.hash,
      weight,
      signals,
    );
  }
  for (const conflict of conflicts) recordSuspectedConflict(store, conflict);
}

function citingSameCode(store: Store, { seq, hash, shelf }: Entry): number[] {
  const cited = "SELECT path FROM cited_paths WHERE entry = ? AND hash = ? LIMIT ?";
  const citing = `SELECT entry FROM cited_paths CROSS JOIN entries ON seq = entry AND entries.hash = cited_paths.hash
                  WHERE path = ? AND shelf = ? AND entry != ? ORDER BY entry DESC LIMIT ?`;
  return store
    .column<string>(cited, seq, hash, PEERS.lists)
    .flatMap((path) => store.column<number>(citing, path, shelf, seq, PEERS.each));
}

// Tags are in the keyword index, which finds the notes that have them without a scan.
function withSameTags(store: Store, { shelf }: Entry, tags: Set<string>): number[] {
  const terms = [...tags].slice(0, PEERS.lists).flatMap(termsOf);
  return terms.length > 0 ? newestWithAll(store, terms, shelf, PEERS.each).map(seqOfPosting) : [];
}

function justBefore(store: Store, { seq, shelf, created_at }: Entry): number[] {
  const sql = `SELECT seq FROM entries WHERE shelf = ?1 AND created_at BETWEEN ?2 - ${CLOSE_IN_TIME_MS} AND ?2 AND seq != ?3
               ORDER BY created_at DESC LIMIT 2`;
  return store.column(sql, shelf, created_at, seq);
}
