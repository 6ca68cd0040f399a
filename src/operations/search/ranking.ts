import { makesClaims } from "../../knowledge/claims/notes.ts";
import { ranksLower, UNCHECKED, type Verdict } from "../../knowledge/claims/verdict.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Context } from "../operation.ts";
import { verdictsOn } from "../view.ts";

/** The share of its score that a note loses when its claims fail here. */
const PENALTY = 0.5;

/** How many hits past the limit a search keeps, to take the places of notes that sink. */
export const SPARE_HITS = 10;

export interface Scored {
  entry: Entry;
  score: number;
  /** What each stage of ranking added to the score. */
  parts?: Record<string, number>;
}

/** The best `limit` hits once verdicts have had their say. A spare one is checked only if it rises into view. */
export async function rankByVerdict(
  hits: Scored[],
  limit: number,
  context: Context,
): Promise<{ ranked: Scored[]; verdicts: Map<number, Verdict> }> {
  const ranked = hits.map((hit) => ({ ...hit }));
  const verdicts = new Map<number, Verdict>();
  for (;;) {
    const open = ranked.slice(0, limit).filter(({ entry }) => !verdicts.has(entry.seq));
    if (open.length === 0) return { ranked: ranked.slice(0, limit), verdicts };
    const found = await verdictsOn(
      open.map(({ entry }) => entry),
      context,
    );
    for (const hit of open) {
      const verdict = verdicts.getOrInsert(hit.entry.seq, found.get(hit.entry.seq) ?? UNCHECKED);
      if (!makesClaims(hit.entry) || !ranksLower(verdict)) continue;
      const penalty = Math.abs(hit.score) * PENALTY;
      hit.score -= penalty;
      hit.parts = { ...hit.parts, verdict: -penalty };
    }
    ranked.sort((a, b) => b.score - a.score);
  }
}
