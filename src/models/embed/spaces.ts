// The ways in which a text becomes vectors. Only vectors of one space are compared with each other.
import type { Group } from "../../store/indexes/shelves.ts";
import { type Model, modelKey } from "./models.ts";

/** `text`: the model reads it. `words`: its words' vectors are summed. `clustering`: it is read under that prompt. */
export type Space = "text" | "words" | "clustering";
/** Finding entries for a query, or comparing entries with each other. */
export type Purpose = "search" | "clustering";

/** Raise this when a change to `word-vectors.ts` makes stored vectors unusable, and queue them in a migration. */
const WORDS_FORMAT = 1;
/** Sums of words have the same scale under every model, since what all words share is taken out of them. */
const WORDS_SCALE: Model["similarity"] = { unrelated: 0, related: 0.27 };

/** Conversations and code are nearly all of a store, and go by their words. A provider is asked for whole texts. */
export function spaceFor(model: Model, group: Group, purpose: Purpose = "search"): Space {
  if (group !== "notes") return model.route ? "text" : "words";
  return purpose === "clustering" && model.clustering ? "clustering" : "text";
}

/** What a space's vectors are stored under. */
export function vectorKey(model: Model, space: Space): string {
  return modelKey(model) + { text: "", words: `+words${WORDS_FORMAT}`, clustering: "+clustering" }[space];
}

/** Puts a cosine on the model's own scale, so that a note and a message can be ranked together. */
export function onModelScale(cosine: number, space: Space, { unrelated, related }: Model["similarity"]): number {
  if (space !== "words") return cosine;
  const closeness = (cosine - WORDS_SCALE.unrelated) / (WORDS_SCALE.related - WORDS_SCALE.unrelated);
  return Math.min(1, unrelated + closeness * (related - unrelated));
}
