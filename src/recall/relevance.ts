import { closeness } from "../search/fusion.ts";
import type { Found, Hit } from "../search/search.ts";

/** From 0 to 1, how sure we are that a hit bears on the prompt, whatever else was found. */
export function relevance({ similarity, coverage }: Hit, { scale }: Found): number {
  const meaning = scale && similarity !== null ? closeness(similarity, scale) / 2 : 0;
  return Math.min(1, Math.max(meaning, coverage));
}
