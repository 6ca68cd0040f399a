import type { Model } from "../../models/embed/models.ts";
import { groupOf } from "../../store/entries/entry.ts";
import type { Candidate } from "./candidates.ts";

/** A model's typical cosines for unrelated and for related text. */
export type Scale = Model["similarity"];

/** `keywords` is the keywords' share of a score. Of that, `coverage` goes by the terms present, the rest by BM25. */
const FUSION = { keywords: 0.5, coverage: 0.5 };
/** A best keyword score below this is not scaled up to 1, or one stray word would outrank a paraphrase. */
const CONVINCING_KEYWORD_SCORE = 0.4;
/** An entry with this share of the query's terms is never taken for noise. */
const CONVINCING_COVERAGE = 0.5;
/** Sums of a few words are near each other by chance more often, so messages count as at least this many. */
const LEAST_CROWD = 200;

/** A cosine on a scale that suits every model: 0 is unrelated text, 1 is plausibly on topic. */
export function closeness(similarity: number, { unrelated, related }: Scale): number {
  return (similarity - unrelated) / (related - unrelated);
}

/** The `closeness` that the nearest unrelated entry reaches by chance, which rises with the number of entries. */
function noiseLevel(entries: number): number {
  return 0.55 + 0.14 * Math.log10(Math.max(entries, 1));
}

/**
 * Drops the candidates that are no nearer than chance. One that has some of the query's words need be less near. A note
 * is measured against the number of `notes`, since thousands of messages make no note likelier to be near by chance.
 */
export function withoutNoise(candidates: Candidate[], scale: Scale, entries: number, notes: number): Candidate[] {
  const crowds = { notes: Math.min(notes, entries), sessions: Math.max(entries, LEAST_CROWD), code: entries };
  return candidates.filter(({ similarity, coverage, kind }) => {
    if (similarity === null) return coverage > 0;
    const bar = noiseLevel(crowds[groupOf(kind)]);
    return (
      coverage >= CONVINCING_COVERAGE || closeness(similarity, scale) >= bar * (1 - coverage / CONVINCING_COVERAGE)
    );
  });
}

/**
 * Gives a function that scores a candidate from 0 to 1 against the best of the first ones found. Unlike a fusion of
 * ranks, this keeps how far ahead a strong match is.
 */
export function fusionOf(first: Candidate[], scale: Scale | undefined): (candidate: Candidate) => Candidate {
  const meaningOf = ({ similarity }: Candidate): number | null =>
    scale && similarity !== null ? Math.max(closeness(similarity, scale), 0) : null;
  const wordsOf = ({ keyword, coverage }: Candidate): number => keyword + FUSION.coverage * (coverage - keyword);
  const bestWords = Math.max(CONVINCING_KEYWORD_SCORE, ...first.map(wordsOf));
  const bestMeaning = Math.max(1, ...first.map((candidate) => meaningOf(candidate) ?? 0));
  return (candidate) => {
    const words = wordsOf(candidate) / bestWords;
    const meaning = meaningOf(candidate);
    // An entry that is not embedded yet is scored by its keywords alone.
    candidate.parts =
      meaning === null
        ? { keywords: words }
        : { keywords: FUSION.keywords * words, meaning: ((1 - FUSION.keywords) * meaning) / bestMeaning };
    candidate.score = (candidate.parts.keywords ?? 0) + (candidate.parts.meaning ?? 0);
    candidate.recorded = candidate.score;
    return candidate;
  };
}
