import { findReranker, isInstalled } from "../../models/embed/models.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import { turnsAround } from "../../store/entries/browse.ts";
import { embeddedText } from "../../store/entries/entry.ts";
import { GLOBAL, projectBySeq } from "../../store/projects/projects.ts";
import { excerpt } from "./excerpt.ts";
import { reasonFor } from "./meaning.ts";
import { answerText } from "./outcomes/answers.ts";
import { runStages } from "./pipeline.ts";
import type { Hit, Ranking, RankingContext } from "./ranking.ts";

/** Limits on what the cross-encoder reads, which bound its time. */
const READ = { hits: 30, tokens: 3200, chars: 500, questionChars: 120 };
/** A difference of this many logits is worth the best hit's whole score. The model's logits span about 20. */
const LOGITS_PER_TOP_SCORE = 32;
const LANGUAGE_MODEL_HITS = 20;
const TIE_BREAK = 1e-6;

/** Has a cross-encoder rescore the best hits. Gives the reason if it cannot, and then changes nothing. */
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
  const best = ranking.hits(READ.hits);
  if (best.length < 2) return undefined;
  const passages = best.map((hit) => passageOf(hit, context));
  const logits = await worker.rerank({ query: query.text, passages, tokens: READ.tokens }).catch(reasonFor);
  if (typeof logits === "string") return logits;
  blend(best, logits);
  ranking.recordChanges("rerank");
  runStages(ranking, context, ["conflicts"]);
  return undefined;
}

/** The best hits swap scores to match the model's order, so none falls behind a hit that the model never saw. */
async function rerankByLanguageModel(ranking: Ranking, context: RankingContext): Promise<string | undefined> {
  const [{ orderPassages }, { orProblem }] = await Promise.all([
    import("../../models/llm/rerank.ts"),
    import("../../models/llm/complete.ts"),
  ]);
  const { store, settings, query, projects } = context;
  const best = ranking.hits(LANGUAGE_MODEL_HITS);
  if (best.length < 2) return undefined;
  const passages = best.map((hit) => passageOf(hit, context));
  const payer = { store, settings, project: projectBySeq(store, projects?.at(-1) ?? GLOBAL) };
  const { value: order, problem } = await orProblem(orderPassages(query.text, passages, payer));
  if (!order) return problem;
  const scores = best.map(({ score }, place) => score + (best.length - place) * TIE_BREAK);
  for (const [place, index] of order.entries()) (best[index] as Hit).score = scores[place] ?? 0;
  ranking.recordChanges("rerank");
  runStages(ranking, context, ["conflicts"]);
  return undefined;
}

/** What the model reads of a hit: the part that matches, and before it the question if the hit is a reply. */
function passageOf({ entry, answer }: Hit, { store, query }: RankingContext): string {
  if (answer) return answerText(answer);
  const own = embeddedText({ ...entry, text: excerpt(entry.text, query.terms, READ.chars) });
  const previous = entry.kind === "message" ? turnsAround(store, entry, 1).before[0] : undefined;
  const question = previous?.text
    .slice(-READ.questionChars)
    .match(/[^.!?\n]+\?/g)
    ?.at(-1);
  return question ? `${question.trim()} ${own}` : own;
}

/** Adds the model's opinion to the scores instead of replacing them, since it cannot see dates, speakers or links. */
function blend(best: Hit[], logits: number[]): void {
  const least = Math.min(...logits);
  const topScore = best[0]?.score ?? 0;
  for (const [index, logit] of logits.entries()) {
    const hit = best[index] as Hit;
    hit.score += (topScore * (logit - least)) / LOGITS_PER_TOP_SCORE;
  }
}
