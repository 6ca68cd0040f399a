import type { Model } from "../embed/models.ts";
import type { Candidate } from "./candidates.ts";

export type Scale = Model["similarity"];

const KEYWORD_SHARE = 0.5;
/** The best keyword score counts in full only from here, so that one stray word does not outrank a paraphrase. */
const CONVINCING_KEYWORD_SCORE = 0.4;
const CONVINCING_COVERAGE = 0.5;

/** A cosine on a scale that suits every model: 0 is unrelated text, 1 is plausibly on topic. */
export function closeness(similarity: number, { unrelated, related }: Scale): number {
  return (similarity - unrelated) / (related - unrelated);
}

/** The nearest of many unrelated entries is nearer than the nearest of a few, so the bar rises with their number. */
function noiseLevel(entries: number): number {
  return 0.55 + 0.14 * Math.log10(Math.max(entries, 1));
}

/** Drops what is merely the nearest noise. Shared words lower the bar that meaning has to clear. */
export function withoutNoise(candidates: Candidate[], scale: Scale, entries: number): Candidate[] {
  const bar = noiseLevel(entries);
  return candidates.filter(({ similarity, coverage }) => {
    if (similarity === null) return coverage > 0;
    return (
      coverage >= CONVINCING_COVERAGE || closeness(similarity, scale) >= bar * (1 - coverage / CONVINCING_COVERAGE)
    );
  });
}

/** Scores from 0 to 1. Unlike a fusion of ranks, this keeps how far ahead a strong match is. */
export function fuse(candidates: Candidate[], scale: Scale | undefined): void {
  const meaningOf = ({ similarity }: Candidate): number | null =>
    scale && similarity !== null ? Math.max(closeness(similarity, scale), 0) : null;
  const bestKeyword = Math.max(CONVINCING_KEYWORD_SCORE, ...candidates.map(({ keyword }) => keyword));
  const bestMeaning = Math.max(1, ...candidates.map((candidate) => meaningOf(candidate) ?? 0));
  for (const candidate of candidates) {
    const keyword = candidate.keyword / bestKeyword;
    const meaning = meaningOf(candidate);
    // An entry that is not embedded yet stands on its keywords alone.
    candidate.score =
      meaning === null ? keyword : KEYWORD_SHARE * keyword + (1 - KEYWORD_SHARE) * (meaning / bestMeaning);
  }
}
