// The three rules of order that search, the prompt hook and context packs share. Each changes scores. A search applies
// them to its match scores, where a far better match still wins. Recall applies them in `recall/order.ts`.
import { ranksLower, UNCHECKED, type Verdict } from "../../knowledge/claims/verdict.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { type Entry, groupOf, type Kind } from "../../store/entries/entry.ts";
import type { Answer } from "./outcomes/answers.ts";

/** A note's score is multiplied by `notes`, and another entry's by its group's weight for each better one of the group. */
const GROUP_WEIGHT = { notes: 1.15, sessions: 0.95, code: 0.88 };
const LARGEST_CROWD = 8;
/**
 * The share of its score that an entry keeps when the code does not bear it out. A message loses little, since it is
 * still a true record of what was said.
 */
const FAILED_WEIGHT = { note: 0.5, other: 0.9 };
/** Enough to pass the older note of a conflict, and too little to pass anything that was ahead of that. */
const JUST_AHEAD = 1e-8;

/** How many hits past its limit a search should keep, to replace those that `demoteFailed` moves out of view. */
export const SPARE_HITS = 10;

export interface Scored {
  entry: Entry;
  score: number;
  /** What each stage of ranking added to the score. */
  parts?: Record<string, number>;
  answer?: Answer;
}

/** Notes go first, so that a crowd of messages or chunks cannot bury one. */
export function favourNotes(bestFirst: { kind: Kind; score: number }[]): void {
  const groups = Map.groupBy(bestFirst, ({ kind }) => groupOf(kind));
  if (groups.size < 2) return;
  for (const [group, members] of groups) {
    for (const [place, member] of members.entries()) {
      member.score *= GROUP_WEIGHT[group] ** (group === "notes" ? 1 : Math.min(place, LARGEST_CROWD));
    }
  }
}

interface Candidates {
  get(entry: Entry): { score: number } | undefined;
  /** Like `get`, but first adds the entry if it is missing and may be shown. */
  bringIn(entry: Entry): { score: number } | undefined;
}

/** Of two notes that conflict, the newer goes just ahead of the older, even if only the older was found. */
export function putNewerFirst(conflicts: Conflict[], candidates: Candidates): void {
  // Each round follows a chain of replacements at least one step further.
  for (let round = 0; round < conflicts.length; round++) {
    let hasMoved = false;
    for (const conflict of conflicts) {
      const older = candidates.get(conflict.older);
      const newer = older && candidates.bringIn(conflict.newer);
      if (!older || !newer || newer.score > older.score) continue;
      newer.score = older.score + JUST_AHEAD;
      hasMoved = true;
    }
    if (!hasMoved) return;
  }
}

/**
 * An entry goes lower if the code contradicts it or its branch is not merged. Gives the best `limit` hits, and verdicts
 * by `seq`. Checking is slow, so a hit past the limit is checked only if it rises into view.
 */
export async function demoteFailed(
  bestFirst: Scored[],
  check: (entries: Entry[]) => Promise<Map<number, Verdict>>,
  limit: number = bestFirst.length,
): Promise<{ ranked: Scored[]; verdicts: Map<number, Verdict> }> {
  const ranked = bestFirst.map((hit) => ({ ...hit }));
  const verdicts = new Map<number, Verdict>();
  for (;;) {
    const unchecked = ranked.slice(0, limit).filter(({ entry }) => !verdicts.has(entry.seq));
    if (unchecked.length === 0) return { ranked: ranked.slice(0, limit), verdicts };
    const found = await check(unchecked.map(({ entry }) => entry));
    for (const hit of unchecked) {
      const { seq, kind } = hit.entry;
      if (!ranksLower(verdicts.getOrInsert(seq, found.get(seq) ?? UNCHECKED))) continue;
      const penalty = Math.abs(hit.score) * (1 - FAILED_WEIGHT[groupOf(kind) === "notes" ? "note" : "other"]);
      hit.score -= penalty;
      hit.parts = { ...hit.parts, verdict: -penalty };
    }
    ranked.sort(byScore);
  }
}

/** For `sort`: the highest score first. */
export function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}
