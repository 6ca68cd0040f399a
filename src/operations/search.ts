import { z } from "zod";
import { MAX_HITS } from "../base/limits.ts";
import { listEntries } from "../memory/browse.ts";
import { excerpt } from "../search/excerpt.ts";
import { search as find } from "../search/search.ts";
import { FILTER_INPUT, filterHere, scopeOf, selectionOf } from "./inputs.ts";
import { defineOperation } from "./operation.ts";
import { type EntryView, listing, viewOf } from "./view.ts";

/** Enough for a cold worker to load its model. After that, keywords answer. */
const WORKER_WAIT_MS = 4000;

interface SearchResult {
  semantic: boolean;
  /** Why `semantic` is false. */
  reason?: string;
  terms: string[];
  hits: (EntryView & { score: number })[];
}

export const search = defineOperation({
  name: "search",
  description: "Find entries by meaning and by keyword, in this project and the global ones.",
  examples: [
    'search "why did we drop redis?"',
    "search retry --in code --limit 5",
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
  }),
  tool: {
    description: "Search notes, past conversations and code by meaning and keyword. No query lists the newest.",
    fields: {
      ...{ query: "", limit: "", in: "", kind: "", tags: "", topic: "", author: "" },
      ...{ since: "date or 7d", until: "", all_projects: "", archived: "include" },
    },
  },
  async run(input, context): Promise<SearchResult> {
    const { store, settings } = context;
    if (!input.query.trim()) {
      const newest = listEntries(store, selectionOf(input, context), input.limit);
      return { semantic: false, terms: [], hits: newest.map((entry) => ({ ...viewOf(entry, context), score: 0 })) };
    }
    const scope = scopeOf(input, context);
    const { query, hits, keywordsOnly } = await find(store, settings, {
      query: input.query,
      scope,
      filter: filterHere(input, context, scope),
      limit: input.limit,
      patience: { waitMs: WORKER_WAIT_MS, start: store.writable },
    });
    return {
      semantic: keywordsOnly === undefined,
      reason: keywordsOnly,
      terms: query.terms,
      hits: hits.map(({ entry, score }) => ({ ...viewOf(entry, context), score: Math.round(score * 1e4) / 1e4 })),
    };
  },
  render({ hits, terms }, style) {
    return hits.length > 0
      ? listing(hits, style, (text, maxChars) => excerpt(text, terms, maxChars))
      : "Nothing found.";
  },
  notices: ({ reason }) => (reason ? [`Searched by keyword only: ${reason.replace(/\.$/, "")}.`] : []),
});
