import { conflictsOf } from "../../../knowledge/graph/conflicts.ts";
import { sentenceOf } from "../../../knowledge/graph/fact.ts";
import { factsAbout } from "../../../knowledge/graph/facts-in-query.ts";
import { spreadOverLinks } from "../../../knowledge/graph/page-rank.ts";
import { isAuthored } from "../../../store/entries/entry.ts";
import type { Candidate } from "../candidates.ts";
import { termFinder } from "../excerpt.ts";
import { putNewerFirst } from "../policy.ts";
import type { Ranking, Stage } from "../ranking.ts";

const GRAPH = { links: 0.8, facts: 0.4, seeds: 5 };
/** The weight that links must give an entry that matches in no other way, for it to become a candidate. */
const LEAST_TO_BRING_IN = 0.15;
const CHECKED_FOR_CONFLICTS = 10;

function bestNotes(ranking: Ranking, limit: number): Candidate[] {
  return ranking.best(
    limit,
    ranking.all().filter(({ kind }) => isAuthored(kind)),
  );
}

/** Personalised PageRank from the best notes: what they depend on or belong to is likely wanted too. */
export const links: Stage = (ranking, { store }) => {
  const seeds = bestNotes(ranking, GRAPH.seeds);
  const topScore = seeds[0]?.score ?? 0;
  // Cubed, so that the best note's links count for far more than a weaker note's.
  const received = spreadOverLinks(
    store,
    new Map(seeds.map(({ seq, score }) => [seq, topScore * (score / topScore) ** 3])),
  );
  ranking.bringIn(received.keys().filter((seq) => (received.get(seq) ?? 0) >= LEAST_TO_BRING_IN));
  for (const [seq, weight] of received) {
    const candidate = ranking.get(seq);
    // A link closes a part of the gap to the best note, and never lifts an entry past it.
    if (candidate) candidate.score += Math.min(GRAPH.links * weight, 0.9) * Math.max(topScore - candidate.score, 0);
  }
};

/** Lifts the entries that support facts about what the query names, by how many of its terms each fact has. */
export const facts: Stage = (ranking, { store, projects, query }) => {
  const supported = factsAbout(store, projects, query.text).filter(({ entry }) => entry !== null);
  if (supported.length === 0) return;
  const termsIn = termFinder(query.terms);
  const gains = new Map<number, number>();
  for (const fact of supported) {
    const gain = (GRAPH.facts * fact.confidence * termsIn(sentenceOf(fact)).length) / Math.max(query.terms.length, 1);
    gains.set(fact.entry as number, Math.max(gains.get(fact.entry as number) ?? 0, gain));
  }
  ranking.bringIn(gains.keys());
  for (const candidate of ranking.all()) candidate.score += gains.get(candidate.seq) ?? 0;
};

export const conflicts: Stage = (ranking, { store }) =>
  putNewerFirst(conflictsOf(store, bestNotes(ranking, CHECKED_FOR_CONFLICTS)), {
    get: ({ seq }) => ranking.get(seq),
    bringIn({ seq }) {
      ranking.bringIn([seq]);
      return ranking.get(seq);
    },
  });
