// Among a few notes, the nearest is often the answer even if it is no nearer than chance. Whoever asked can judge that.
import { groupOf } from "../../store/entries/entry.ts";
import { entriesOn, type Shelf } from "../../store/indexes/shelves.ts";
import type { Candidate } from "./candidates.ts";
import { runStages } from "./pipeline.ts";
import { byScore } from "./policy.ts";
import type { Ranking, RankingContext } from "./ranking.ts";

/** Up to this many notes are few. */
const FEW_NOTES = 100;
/** How many of the best are shown. Each must reach `least`, and `share` of the best one's score. */
const BEST = { count: 3, share: 0.6, least: 0.1 };
/** With this score, the best note takes the last place of a list of this length, if a crowd would keep it out. */
const LAST_PLACE = { score: 0.2, hits: 5 };

interface Notes {
  shelves: Shelf[];
  /** How many hits will be shown. */
  shown: number;
  /** Loads and scores entries. */
  load(seqs: number[]): Candidate[];
  /** Those of the candidates that are not noise. */
  convincing(candidates: Candidate[]): Candidate[];
}

/** Adds the best of a few notes to the ranking, whatever their scores. Gives those that are there only for that reason. */
export function addBestOfFewNotes(ranking: Ranking, context: RankingContext, notes: Notes): Set<number> {
  if (entriesOn(notes.shelves) > FEW_NOTES) return new Set();
  // All are read, since a crowd of messages may have kept them from being put forward.
  const seqs = context.store.column<number>(
    "SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?))",
    JSON.stringify(notes.shelves.map(({ seq }) => seq)),
  );
  const best = notes.load(seqs).sort(byScore).slice(0, BEST.count);
  const least = Math.max(BEST.least, BEST.share * (best[0]?.score ?? 0));
  const missing = best.filter(({ seq, score }) => score >= least && !ranking.get(seq));
  const settled = new Set([...ranking.all(), ...notes.convincing(missing)].map(({ seq }) => seq));
  ranking.bringIn(missing.map(({ seq }) => seq));
  keepBestNoteInView(ranking, notes.shown);
  runStages(ranking, context, ["conflicts"]);
  return new Set(ranking.all().map(({ seq }) => seq)).difference(settled);
}

function keepBestNoteInView(ranking: Ranking, shown: number): void {
  const all = ranking.best();
  const note = all.find(({ kind }) => groupOf(kind) === "notes");
  const [last, beforeLast] = [all[shown - 1], all[shown - 2]];
  if (!note || !last || !beforeLast || shown < LAST_PLACE.hits || note.score < LAST_PLACE.score) return;
  // Texts with the same words have the same score, so there may be no room between the two.
  if (note.score <= last.score) note.score = (last.score + beforeLast.score) / 2 + Number.EPSILON * last.score;
  ranking.recordChanges("balance");
}
