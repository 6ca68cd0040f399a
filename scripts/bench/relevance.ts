import type { LabelledProject } from "../../tests/support/project-notes.ts";
import { type EvalSet, projectOf } from "./eval-sets.ts";

const TOP = 10;
/** How many hits are fetched: enough to hold ten different conversations. */
const DEPTH = 100;

/** Gives the sources of a search's hits, best first. */
export type Searcher = (project: string, query: string, limit: number) => Promise<string[]>;

export interface Scores {
  recall: number;
  ndcg: number;
}

const mean = (values: number[]): number => Math.sumPrecise(values) / values.length;
const discounted = (gains: number[]): number =>
  Math.sumPrecise(gains.slice(0, TOP).map((gain, rank) => gain / Math.log2(rank + 2)));

export function scoresOf(ranked: string[], grades: Map<string, number>): Scores {
  const gains = ranked.slice(0, TOP).map((id) => grades.get(id) ?? 0);
  const ideal = [...grades.values()].sort((a, b) => b - a);
  return { recall: gains.filter(Boolean).length / grades.size, ndcg: discounted(gains) / discounted(ideal) };
}

/** The scores of the first ten hits, averaged over the questions. */
export async function judgeSet(set: EvalSet, search: Searcher): Promise<Scores & { sessionRecall: number }> {
  const sessionOf = new Map(set.turns.map(({ id, session }) => [id, session]));
  const sessions = (ids: string[]): string[] => [...new Set(ids.map((id) => sessionOf.get(id) ?? ""))];
  const alike = (ids: string[]): Map<string, number> => new Map(ids.map((id) => [id, 1]));
  const ofTurns: Scores[] = [];
  const ofSessions: Scores[] = [];
  for (const { scope, query, relevant } of set.questions) {
    const ranked = await search(projectOf(set, scope), query, DEPTH);
    ofTurns.push(scoresOf(ranked, alike(relevant)));
    ofSessions.push(scoresOf(sessions(ranked), alike(sessions(relevant))));
  }
  return { ...meanScores(ofTurns), sessionRecall: meanScores(ofSessions).recall };
}

/** `silence` is the share of the questions about nothing stored that find nothing. */
export async function judgeNotes(projects: LabelledProject[], search: Searcher): Promise<Scores & { silence: number }> {
  const scores: Scores[] = [];
  const silences: number[] = [];
  for (const { name, queries } of projects) {
    for (const { text, relevant, category } of queries) {
      const ranked = await search(name, text, TOP);
      if (category === "nothing") silences.push(Number(ranked.length === 0));
      else scores.push(scoresOf(ranked, new Map(Object.entries(relevant))));
    }
  }
  return { ...meanScores(scores), silence: mean(silences) };
}

function meanScores(scores: Scores[]): Scores {
  return { recall: mean(scores.map(({ recall }) => recall)), ndcg: mean(scores.map(({ ndcg }) => ndcg)) };
}
