import { count } from "../../base/text.ts";
import type { Estimate } from "../../models/llm/estimate.ts";

export function describeEstimate({ route, tokens, cost, left_today }: Estimate): string {
  const price = cost === null ? "at no known price" : `$${Math.max(cost, 0.01).toFixed(2)} at list prices`;
  const size = `About ${count(Number(tokens.toPrecision(2)), "token")}`;
  if (!route) return `${size}, once \`moorline llm use\` has chosen a language model.`;
  const cap = tokens > left_today ? ` Today's cap leaves ${count(left_today, "token")}, so it will stop early.` : "";
  return `${size} of ${route}, ${price}.${cap}`;
}
