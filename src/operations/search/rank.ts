import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { MAX_HITS } from "../../base/limits.ts";
import { modelClient } from "../../models/embed/worker-calls.ts";
import type { Candidate } from "../../search/rank/candidates.ts";
import { excerpt } from "../../search/rank/excerpt.ts";
import { demoteFailed, SPARE_HITS } from "../../search/rank/policy.ts";
import { search } from "../../search/rank/search.ts";
import { failuresAnswering } from "../../search/recall/fixes.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { FILTER_INPUT, filterHere, flag, scopeOf } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { type EntryView, verdictsOn, viewOf, WITHHELD_TEXT } from "../view.ts";
import { searchNotices } from "./search.ts";

const EXCERPT_CHARS = 200;

/** A hit in one of the three rankings. Its `text` is an excerpt. */
export interface RankedView extends EntryView {
  score: number;
  /** What each stage added to a final score. */
  parts?: Record<string, number>;
}

export const rank = defineOperation({
  name: "rank",
  description: "Show a search's ranking by keyword alone, by meaning alone, and in the end, with each score's parts.",
  examples: ['rank "why did we drop redis?"', "rank retry --in code --limit 5"],
  access: "read",
  positionals: ["query"],
  input: z.object({
    query: z.string().trim().min(1).describe("Any text."),
    limit: z.int().min(1).max(MAX_HITS).default(10).describe("How many hits in each ranking."),
    ...FILTER_INPUT,
    rerank: flag("Reorder the best hits with a second, slower model."),
  }),
  async run(input, context) {
    const { store, settings } = context;
    const { limit, rerank } = input;
    const scope = scopeOf(input, context);
    const { query, hits, weak, offered, entries, keywordsOnly, rerankProblem } = await search(store, settings, {
      query: input.query,
      scope,
      filter: filterHere(input, context, scope),
      limit: limit + SPARE_HITS,
      rerank,
      shown: limit,
      fixes: failuresAnswering(store, scope, input.query),
      worker: modelClient(settings, store),
    });
    const { ranked, verdicts } = await demoteFailed(hits, (unchecked) => verdictsOn(unchecked, context), limit);
    const shown = (seq: number, score: number, parts?: RankedView["parts"]): RankedView[] => {
      const entry = entryBySeq(store, seq);
      const view = entry && viewOf(entry, context, verdicts.get(seq));
      return view ? [{ ...view, text: excerpt(view.text, query.terms, EXCERPT_CHARS), score, parts }] : [];
    };
    const bestBy = (signal: (candidate: Candidate) => number): RankedView[] =>
      offered
        .filter((candidate) => signal(candidate) > 0)
        .sort((a, b) => signal(b) - signal(a))
        .slice(0, limit)
        .flatMap((candidate) => shown(candidate.seq, signal(candidate)));
    return {
      semantic: keywordsOnly === undefined,
      reason: keywordsOnly,
      rerank_problem: rerankProblem,
      terms: query.terms,
      searched: entries,
      keyword: bestBy(({ keyword }) => keyword),
      vector: bestBy(({ similarity }) => similarity ?? 0),
      final: ranked.flatMap(({ entry, score, parts }) =>
        shown(entry.seq, score, parts).map(
          (view): RankedView => (weak?.has(entry.seq) ? { ...view, weak: true } : view),
        ),
      ),
    };
  },
  render({ keyword, vector, final }, { paint }) {
    const lines = ({ id, score, text, withheld, weak, parts }: RankedView): string[] => {
      const stages = Object.entries(parts ?? {}).map(([stage, part]) => `${stage} ${part.toFixed(3)}`);
      return [
        `  ${score.toFixed(3)} ${paint("id", shortId(id))} ${weak ? "(weak) " : ""}${withheld ? WITHHELD_TEXT : text}`,
        ...(parts ? [`        ${paint("quiet", stages.join(", "))}`] : []),
      ];
    };
    return Object.entries({ "By keyword (BM25)": keyword, "By meaning (cosine)": vector, Final: final })
      .map(([title, hits]) => [paint("strong", title), ...(hits.length > 0 ? hits.flatMap(lines) : ["  Nothing."])])
      .map((section) => section.join("\n"))
      .join("\n\n");
  },
  notices: (result) => searchNotices(result),
});
