import { treeAt } from "../../knowledge/code/trees.ts";
import { bestMatches, matchKeywords } from "../../search/rank/keywords.ts";
import type { Store } from "../../store/db/store.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Checkout } from "../../store/projects/checkout.ts";

const MOST_CHUNKS = 40;

/** The files whose indexed code best matches a text, by keyword. None if the checkout is not indexed. */
export function suggestFiles(store: Store, { root }: Checkout, text: string): string[] {
  const project = treeAt(store, root)?.project;
  if (project === undefined) return [];
  const shelves = shelvesIn(store, { projects: [project], groups: ["code"] });
  const best = bestMatches(matchKeywords(store, parseQuery(text).terms, shelves).matches, MOST_CHUNKS);
  return [
    ...new Set(best.flatMap(({ seq }) => store.value<string>("SELECT source FROM entries WHERE seq = ?", seq) ?? [])),
  ];
}
