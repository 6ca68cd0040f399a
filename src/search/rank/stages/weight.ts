import { DEFAULT_IMPORTANCE } from "../../../store/entries/entry.ts";
import { asksForHistory } from "../../../store/indexes/intent.ts";
import { favourNotes } from "../policy.ts";
import type { Stage } from "../ranking.ts";
import { isTurn } from "./turns.ts";

/** The share of its score that an entry gains for each step of importance above the default, or loses below it. */
const IMPORTANCE_STEP = 0.05;
/** The share of its score that a repeated text keeps. */
const REPEAT_WEIGHT = 0.6;
const BESIDE_HISTORY = { code: 0.7, ledger: 0.6 };

/** Lifts important entries, and a pin counts as one step. Beside the user's own, a foreign entry gains nothing here. */
export const importance: Stage = (ranking) => {
  const hasOwn = ranking.all().some(({ foreign, kind }) => !foreign && kind !== "chunk");
  for (const candidate of ranking.all()) {
    const steps = candidate.importance - DEFAULT_IMPORTANCE + Number(candidate.pinned);
    candidate.score *= 1 + IMPORTANCE_STEP * (hasOwn && candidate.foreign ? Math.min(steps, 0) : steps);
  }
};

/** Code seldom says why or what was tried, and a ledger only sums up messages that can be found themselves. */
export const balance: Stage = (ranking, { query }) => {
  const all = ranking.all();
  const wantsReasons = asksForHistory(query.text) && all.some(({ kind }) => kind !== "chunk");
  const sessions = new Set(all.filter(isTurn).map(({ session }) => session));
  for (const candidate of all) {
    if (candidate.kind === "chunk" && wantsReasons) candidate.score *= BESIDE_HISTORY.code;
    if (candidate.kind === "diary" && sessions.has(candidate.session)) candidate.score *= BESIDE_HISTORY.ledger;
  }
  favourNotes(ranking.best());
};

/** Lowers all but the best of entries with the same text, such as a prompt that is pasted into every conversation. */
export const diversity: Stage = (ranking) => {
  for (const same of Map.groupBy(ranking.all(), ({ hash }) => hash).values()) {
    if (same.length > 1) for (const repeat of ranking.best(undefined, same).slice(1)) repeat.score *= REPEAT_WEIGHT;
  }
};
