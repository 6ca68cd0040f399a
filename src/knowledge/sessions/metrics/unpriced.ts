// What a cost leaves out, for the terminal and the dashboard alike.
import { count, listed } from "../../../base/text.ts";
import type { TokenKind, Unpriced } from "./report-types.ts";

const SHOWN_MODELS = 8;
const KINDS: Record<TokenKind, string> = {
  input: "input",
  output: "output",
  cache_read: "cache read",
  cache_write: "cache write",
  cache_write_hour: "one-hour cache write",
};

/** One sum for each model and kind of token, the largest first. */
export function mergeUnpriced(parts: Unpriced[]): Unpriced[] {
  const sums = new Map<string, Unpriced>();
  for (const { model, kind, tokens } of parts) {
    const key = `${kind} ${model}`;
    sums.set(key, { model, kind, tokens: tokens + (sums.get(key)?.tokens ?? 0) });
  }
  return [...sums.values()].sort((a, b) => b.tokens - a.tokens || a.model.localeCompare(b.model));
}

/** A sentence, and then a line for each model. Empty if every token has a price. */
export function describeUnpriced(parts: Unpriced[]): string[] {
  if (parts.length === 0) return [];
  const models = [...new Set(parts.map(({ model }) => model))];
  const lines = models.slice(0, SHOWN_MODELS).map((name) => {
    const own = parts.filter(({ model }) => model === name);
    const amounts = own.map(({ kind, tokens }) => count(tokens, `${KINDS[kind]} token`));
    return `${name}: ${listed(amounts, "and")}`;
  });
  const total = parts.reduce((sum, { tokens }) => sum + tokens, 0);
  const rest = models.length - lines.length;
  return [
    `The cost leaves out ${count(total, "token")} with no known price:`,
    ...lines,
    ...(rest > 0 ? [`and ${count(rest, "more model")}, which \`report --json\` lists`] : []),
  ];
}
