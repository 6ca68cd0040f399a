import { findReranker, isInstalled } from "../../models/embed/models.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import { turnsAround } from "../../store/entries/browse.ts";
import { embeddedText } from "../../store/entries/entry.ts";
import { GLOBAL, projectBySeq } from "../../store/projects/projects.ts";
import { excerpt } from "./excerpt.ts";
import { reasonFor } from "./meaning.ts";
import { runStages } from "./pipeline.ts";
import type { Hit, Ranking, RankingContext } from "./ranking.ts";

/** How much the model reads: these bound the time. */
const READ = { leaders: 30, tokens: 3200, chars: 500, questionChars: 120 };
/** A lead of this many logits is worth as much as the leader's whole score. The model's range is about 20. */
const LOGITS_PER_LEAD = 32;
const LANGUAGE_MODEL_LEADERS = 20;
const TIE_BREAK = 1e-6;

/** Has a cross-encoder read the query with each leader. Gives the reason if it cannot, and then changes nothing. */
export async function rerank(
  ranking: Ranking,
  context: RankingContext,
  worker: ModelCalls,
): Promise<string | undefined> {
  const { settings, query } = context;
  if (settings.llm_uses.includes("rerank")) return rerankByLanguageModel(ranking, context);
  const model = findReranker(settings.reranker);
  if (!model) return "the setting reranker is none";
  if (!isInstalled(settings.models, model)) return `${model.name} is not installed; run \`moorline setup\``;
  const leaders = ranking.hits(READ.leaders);
  if (leaders.length < 2) return undefined;
  const passages = leaders.map((hit) => passageOf(hit, context));
  const logits = await worker.rerank({ query: query.text, passages, tokens: READ.tokens }).catch(reasonFor);
  if (typeof logits === "string") return logits;
  blend(leaders, logits);
  ranking.recordChanges("rerank");
  runStages(ranking, context, ["conflicts"]);
  return undefined;
}

/** The leaders trade scores, so none of them falls behind a hit that the model never saw. */
async function rerankByLanguageModel(ranking: Ranking, context: RankingContext): Promise<string | undefined> {
  const [{ orderPassages }, { orProblem }] = await Promise.all([
    import("../../models/llm/rerank.ts"),
    import("../../models/llm/complete.ts"),
  ]);
  const { store, settings, query, projects } = context;
  const leaders = ranking.hits(LANGUAGE_MODEL_LEADERS);
  if (leaders.length < 2) return undefined;
  const passages = leaders.map((hit) => passageOf(hit, context));
  const payer = { store, settings, project: projectBySeq(store, projects?.at(-1) ?? GLOBAL) };
  const { value: order, problem } = await orProblem(orderPassages(query.text, passages, payer));
  if (!order) return problem;
  const scores = leaders.map(({ score }, place) => score + (leaders.length - place) * TIE_BREAK);
  for (const [place, index] of order.entries()) (leaders[index] as Hit).score = scores[place] ?? 0;
  ranking.recordChanges("rerank");
  runStages(ranking, context, ["conflicts"]);
  return undefined;
}

/** The part that matches, after the question that it answers if it is a reply. */
function passageOf({ entry }: Hit, { store, query }: RankingContext): string {
  const own = embeddedText({ ...entry, text: excerpt(entry.text, query.terms, READ.chars) });
  const previous = entry.kind === "message" ? turnsAround(store, entry, 1).before[0] : undefined;
  const question = previous?.text
    .slice(-READ.questionChars)
    .match(/[^.!?\n]+\?/g)
    ?.at(-1);
  return question ? `${question.trim()} ${own}` : own;
}

/** The earlier stages know of dates, speakers and links, which the model cannot see, so their score still counts. */
function blend(leaders: Hit[], logits: number[]): void {
  const least = Math.min(...logits);
  const lead = leaders[0]?.score ?? 0;
  for (const [index, logit] of logits.entries()) {
    const hit = leaders[index] as Hit;
    hit.score += (lead * (logit - least)) / LOGITS_PER_LEAD;
  }
}
