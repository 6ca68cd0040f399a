import { loadModel } from "./load.ts";
import type { Download } from "./models.ts";
import { type RuntimeOptions, runTokens } from "./runtime/open.ts";

const MAX_QUERY_TOKENS = 48;
const MAX_PAIR_TOKENS = 192;

/** Scores passages for a query, in order, until `tokens` are spent. A score is a logit: above 0, it likely answers. */
export type Reranker = (query: string, passages: string[], tokens: number) => Promise<number[]>;

export async function loadReranker(model: Download, folder: string, options: RuntimeOptions): Promise<Reranker> {
  const { tokenizer, session } = await loadModel(model, folder, options);
  const closed = (ids: number[], most: number): number[] => [...ids.slice(0, -1).slice(0, most - 1), ...ids.slice(-1)];
  return async (query, passages, tokens) => {
    const first = closed(tokenizer.encode(query).ids, MAX_QUERY_TOKENS);
    const scores: number[] = [];
    let left = tokens;
    for (const passage of passages) {
      const second = closed(tokenizer.encode(passage).ids.slice(1), MAX_PAIR_TOKENS - first.length);
      left -= first.length + second.length;
      if (left < 0) break;
      const [score = 0] = await runTokens(
        session,
        [[...first, ...second]],
        [...first.map(() => 0), ...second.map(() => 1)],
      );
      scores.push(score);
    }
    return scores;
  };
}
