// A learnt rule is a preference that Moorline drew from something the user typed. Hooks import this file.
import type { Entry } from "./entry.ts";

export const LEARNT_TAG = "learnt";
/** How the `source` of a rule begins. The id of the message that stated it follows. */
export const RULE_SOURCE = "message ";

/** An SQL condition on `entries`. The source tells it from a note to which someone gave the same tag. */
export const IS_LEARNT = `(entries.kind = 'preference' AND instr(entries.tags, '"${LEARNT_TAG}"') > 0
  AND coalesce(entries.source, '') GLOB '${RULE_SOURCE}*')`;

export function isLearnt({ kind, tags, source }: Pick<Entry, "kind" | "tags" | "source">): boolean {
  return kind === "preference" && source?.startsWith(RULE_SOURCE) === true && tags.includes(LEARNT_TAG);
}

/** The entry as the user's own, which it becomes when they change it, pin it or vouch for it. */
export function adopted(entry: Entry, before: Entry = entry): Entry {
  return isLearnt(before) ? { ...entry, tags: entry.tags.filter((tag) => tag !== LEARNT_TAG) } : entry;
}
