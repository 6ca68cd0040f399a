import { MAX_TAGS } from "../../base/limits.ts";
import type { TagPattern } from "../../base/setting-kinds.ts";

/** Patterns see only the start of a note, since a user's regular expression may backtrack badly on a long text. */
const MATCHED_CHARS = 4000;

/** A note's tags, with those that the user's patterns give its text. */
export function withPatternTags(
  { text, tags = [] }: { text: string; tags?: string[] },
  patterns: TagPattern[],
): string[] {
  const matching = patterns.filter(({ pattern }) => pattern.test(text.slice(0, MATCHED_CHARS)));
  return [...new Set([...tags, ...matching.map(({ tag }) => tag)])].slice(0, MAX_TAGS);
}
