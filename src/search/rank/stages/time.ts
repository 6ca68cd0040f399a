import { DAY_MS } from "../../../base/time.ts";
import type { Store } from "../../../store/db/store.ts";
import { isInFuture } from "../../../store/entries/foreign.ts";
import { STOP_WORDS } from "../../../store/indexes/stop-words.ts";
import type { Candidate } from "../candidates.ts";
import { bestMatches } from "../keywords.ts";
import { type Period, periodIn } from "../period.ts";
import { keepingTopScore, type Stage } from "../ranking.ts";

const YEAR_MS = 365.25 * DAY_MS;
const DATES = { lift: 1, daysBefore: 2, daysAfter: 5 };
/** How many of a period's newest entries are looked through, and how many of them become candidates. */
const IN_PERIOD = { read: 2000, broughtIn: 20 };
/** The words of "what did we work on last week?", which asks for the period itself. */
const NO_SUBJECT = /^(any|show|list|done|happen|work|deci[ds]|chang|discuss|talk|learn|sav|note|new|sa[iy])/;
/** Among the few entries of a period, a weaker match than usual is still worth showing. */
const LEAST_SCORE_IN_PERIOD = 0.25;

/** Lifts what was written in the time that the query names. */
export const dates: Stage = (ranking, { store, query, shelves, matches }) => {
  const period = periodIn(query.text);
  if (!period) return;
  const newestFirst = shelves.map((shelf) => writtenIn(store, shelf, period));
  const within = new Set(newestFirst.flat());
  const asksForPeriod = period.rest
    .split(/\W+/)
    .every((word) => !word || STOP_WORDS.has(word) || NO_SUBJECT.test(word));
  const matching = bestMatches(matches, IN_PERIOD.broughtIn, (seq) => within.has(seq)).map(({ seq }) => seq);
  const newest = newestFirst.flatMap((seqs) => seqs.slice(0, IN_PERIOD.broughtIn));
  ranking.bringIn([...matching, ...newest], asksForPeriod ? 0 : LEAST_SCORE_IN_PERIOD);
  const all = ranking.all();
  if (asksForPeriod) for (const each of all) if (within.has(each.seq)) each.score += LEAST_SCORE_IN_PERIOD;
  keepingTopScore(all, () => {
    for (const each of all) if (each.kind !== "chunk") each.score *= 1 + DATES.lift * nearness(each.created_at, period);
  });
};

function writtenIn(store: Store, shelf: number, { from, to }: Period): number[] {
  const sql = `SELECT seq FROM entries WHERE shelf = ?1 AND created_at >= ?2 AND created_at < ?3
               AND (SELECT grouping FROM shelves WHERE seq = ?1) != 'code' ORDER BY created_at DESC LIMIT ?4`;
  return store.column(sql, shelf, from, to, IN_PERIOD.read);
}

/** 1 for a time within the period, fading to 0: more slowly after it, since events are mentioned days later. */
function nearness(time: number, { from, to, isYearly }: Period): number {
  const shifted = isYearly ? time + Math.round(((from + to) / 2 - time) / YEAR_MS) * YEAR_MS : time;
  const days = shifted < from ? (from - shifted) / DATES.daysBefore : Math.max(shifted - to, 0) / DATES.daysAfter;
  return Math.exp(-days / DAY_MS);
}

/** Breaks near-ties in favour of the newer. A foreign entry counts as no newer than the oldest of the user's own. */
export const recency: Stage = (ranking, { settings }) => {
  const now = Date.now();
  const ageOf = (candidate: Candidate): number => {
    if (isInFuture(candidate.updated_at)) return Number.POSITIVE_INFINITY;
    return isTimeless(candidate) ? 0 : Math.max(now - candidate.updated_at, 0);
  };
  const all = ranking.all();
  const oldestOwn = all.reduce((oldest, each) => (each.foreign ? oldest : Math.max(oldest, ageOf(each))), 0);
  for (const candidate of all) {
    const age = Math.max(ageOf(candidate), candidate.foreign ? oldestOwn : 0);
    const halfLives = age / DAY_MS / settings.recency_days;
    candidate.score *= 1 - settings.recency_weight * (1 - 2 ** -halfLives);
  }
};

/**
 * What is meant to last does not age: a pin, a preference or the highest importance.
 * Code is as current as the working tree.
 */
function isTimeless({ pinned, kind, importance }: Candidate): boolean {
  return pinned || kind === "preference" || kind === "chunk" || importance === 5;
}
