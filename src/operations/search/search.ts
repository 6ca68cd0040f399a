import { z } from "zod";
import { MAX_HITS } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import { endOf } from "../../base/time.ts";
import type { Verdict } from "../../knowledge/claims/verdict.ts";
import { modelClient } from "../../models/embed/worker-calls.ts";
import { excerpt } from "../../search/rank/excerpt.ts";
import { demoteFailed, type Scored, SPARE_HITS } from "../../search/rank/policy.ts";
import { search as find } from "../../search/rank/search.ts";
import { exchangeText } from "../../search/recall/exchange-text.ts";
import { failuresAnswering } from "../../search/recall/fixes.ts";
import { listEntries } from "../../store/entries/browse.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { problemNotices, type SharedProblem, sharedProblems } from "../../transfer/share/problems.ts";
import { FILTER_INPUT, filterHere, flag, scopeOf } from "../inputs.ts";
import { type Context, defineOperation, ONLY_READS, type Style } from "../operation.ts";
import { type EntryView, listing, verdictsOn, viewsOf } from "../view.ts";
import type { Snapshot } from "./as-of.ts";

type HitView = EntryView & Pick<Scored, "score" | "parts">;

interface SearchResult {
  semantic: boolean;
  /** Why `semantic` is false. */
  reason?: string;
  /** Why the hits were not reranked, although that was asked for. */
  rerank_problem?: string;
  terms: string[];
  hits: HitView[];
  /** The files under `.moorline/` that cannot be read. */
  skipped?: SharedProblem[];
}

export const search = defineOperation({
  name: "search",
  description:
    "Find notes, conversations and code, by meaning and by keyword. It covers this project and the global entries.",
  examples: [
    'search "why did we drop redis?"',
    "search retry --in code --limit 5",
    "search database --as-of 2026-03-31",
    "search deploy --tag ops --since 30d",
  ],
  access: "read",
  positionals: ["query"],
  input: z.object({
    query: z
      .string()
      .default("")
      .meta({ stdin: true, description: "Any text. With none, the newest entries are listed." }),
    limit: z.int().min(1).max(MAX_HITS).default(10).describe(`How many hits, up to ${MAX_HITS}.`),
    ...FILTER_INPUT,
    rerank: flag("Reorder the best hits with a second, slower model."),
    recency: flag("Favour recent entries, as is the default; --no-recency gives old ones the same chance."),
    explain: flag("Show what each stage of ranking added to each hit's score."),
    as_of: z
      .string()
      .optional()
      .describe("Search memory as it stood at the end of this date, with the wordings of then."),
  }),
  tool: {
    annotations: ONLY_READS,
    description: "Search notes, past conversations and code by meaning and keyword. No query lists the newest.",
    fields: {
      query: "",
      limit: "",
      in: "",
      kind: "",
      tags: "",
      topic: "",
      author: "",
      since: "date or 7d",
      until: "",
      as_of: "",
      rerank: "",
      all_projects: "",
      archived: "include",
    },
  },
  async run(input, context): Promise<SearchResult> {
    const { store, settings } = context;
    const { limit, rerank, explain } = input;
    // What was recent on an earlier day has nothing to do with today's date.
    const recency = input.as_of ? false : input.recency;
    const scope = scopeOf(input, context);
    const present: Snapshot = { scope, filter: filterHere(input, context, scope), adjust: (hits) => hits };
    const snapshot = input.as_of
      ? (await import("./as-of.ts")).snapshotAsOf(store, present, endOf(input.as_of))
      : present;
    const skipped = sharedProblems(context);
    if (!input.query.trim()) {
      const shelves = shelvesIn(store, snapshot.scope).map(({ seq }) => seq);
      const newest = listEntries(store, { shelves, filter: snapshot.filter }, limit).map((entry) => ({
        entry,
        score: 0,
      }));
      return { semantic: false, terms: [], skipped, hits: await viewsOfHits(snapshot.adjust(newest, []), context) };
    }
    const { query, hits, weak, keywordsOnly, rerankProblem } = await find(store, settings, {
      query: input.query,
      scope: snapshot.scope,
      filter: snapshot.filter,
      limit: limit + SPARE_HITS,
      rerank,
      recency,
      shown: limit,
      fixes: failuresAnswering(store, scope, input.query),
      worker: modelClient(settings, store),
    });
    const adjusted = snapshot.adjust(hits, query.terms);
    const { ranked, verdicts } = await demoteFailed(adjusted, (unchecked) => verdictsOn(unchecked, context), limit);
    const views = await viewsOfHits(ranked, context, verdicts, explain, weak);
    return {
      semantic: keywordsOnly === undefined,
      reason: keywordsOnly,
      rerank_problem: rerankProblem,
      terms: query.terms,
      skipped,
      hits: views.map((view, index) => {
        const hit = ranked[index];
        // Under `as_of`, the quotes would be in today's wording.
        if (!hit || view.withheld || input.as_of) return view;
        return { ...view, exchange: exchangeText(store, hit, query.terms, snapshot.filter.until) };
      }),
    };
  },
  render({ hits, terms }, style) {
    return hits.length > 0
      ? listing(
          hits,
          style,
          (text, maxChars, hit) =>
            (hit.exchange ? clip(hit.exchange, maxChars) : excerpt(text, terms, maxChars)) + explanation(hit, style),
        )
      : "Nothing found.";
  },
  served: ({ hits }) => ({ ids: hits.map(({ id }) => id) }),
  notices: (result) => searchNotices(result),
});

export function searchNotices({
  reason,
  rerank_problem,
  skipped,
}: Pick<SearchResult, "reason" | "rerank_problem" | "skipped">): string[] {
  const lacks = Object.entries({ "Searched by keyword only": reason, "Not reranked": rerank_problem });
  return [
    ...problemNotices(skipped),
    ...lacks.flatMap(([what, why]) => (why ? `${what}: ${why.replace(/\.$/, "")}.` : [])),
  ];
}

async function viewsOfHits(
  hits: Scored[],
  context: Context,
  verdicts?: Map<number, Verdict>,
  explain = false,
  weak?: Set<number>,
): Promise<HitView[]> {
  const views = await viewsOf(
    hits.map(({ entry }) => entry),
    context,
    verdicts,
  );
  return views.map((view, index) => {
    const { score = 0, parts = {}, entry } = hits[index] ?? {};
    if (entry && weak?.has(entry.seq)) view.weak = true;
    const shown = Object.entries(parts).map(([stage, part]) => [stage, rounded(part)]);
    return { ...view, score: rounded(score), ...(explain && { parts: Object.fromEntries(shown) }) };
  });
}

function explanation({ score, parts }: HitView, { paint }: Style): string {
  const stages = Object.entries(parts ?? {}).map(([stage, part]) => `${stage} ${part < 0 ? "" : "+"}${part}`);
  return parts ? `\n  ${paint("quiet", `score ${score}: ${stages.join(", ")}`)}` : "";
}

function rounded(score: number): number {
  return Math.round(score * 1e4) / 1e4;
}
