// The dashboard's page imports this file, so it must not import the stages' code.
import { clip, oneLine } from "../../base/text.ts";

/** Each stage in the order that they run, with what it says of a hit. `--explain` and `ranking_off` use these names. */
const STAGE_MEANINGS = {
  code: "What it defines, and what its file is called and for",
  facts: "Supports a fact about something that the query names",
  links: "Is linked to one of the best notes",
  turns: "A turn just before or after it matches",
  conversation: "Its conversation has a good match",
  dates: "Was written in the time that the query names",
  person: "Was said by a person, not an agent",
  importance: "Its importance, and whether it is pinned",
  recency: "Newer entries win near-ties",
  diversity: "Repeats a better hit word for word",
  outcomes: "Says what came of a matching exchange",
  balance: "Notes go ahead of a crowd of messages or code, and reasons ahead of code",
  conflicts: "Of two notes that conflict, the newer goes first",
};

export type StageName = keyof typeof STAGE_MEANINGS;
export const STAGE_NAMES = Object.keys(STAGE_MEANINGS) as StageName[];

/** Every part of a score: the stages, and the steps before and after them, which `ranking_off` cannot leave out. */
export const PART_MEANINGS: Record<string, string> = {
  keywords: "Has the query's words, above all the rare ones",
  meaning: "Is close to the query in meaning",
  ...STAGE_MEANINGS,
  rerank: "The second model's judgement",
  verdict: "What it cites is gone from the code",
};

const MAX_LIST_CHARS = 160;

/** The names in a value of `ranking_off`, whether or not they are stages. */
export function namesIn(rankingOff: string): string[] {
  return rankingOff.split(/[\s,]+/).filter((name) => name && name !== "none");
}

/** What is wrong with a value of `ranking_off`, if anything. `place` is the key or the variable that holds it. */
export function describeUnknownStages(rankingOff: string, place: string): string | undefined {
  const unknown = namesIn(rankingOff).filter((name) => !Object.hasOwn(STAGE_MEANINGS, name));
  if (unknown.length === 0) return undefined;
  const list = clip(oneLine(unknown.map((name) => JSON.stringify(name)).join(", ")), MAX_LIST_CHARS);
  const problem = unknown.length === 1 ? "is no stage" : "are no stages";
  return `${place} names ${list}, which ${problem}. Choose from: ${STAGE_NAMES.join(", ")}.`;
}
