import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { isInFuture } from "../../store/entries/foreign.ts";
import { judgePair, type Suspicion } from "./judge-pair.ts";
import { statementOf } from "./statement.ts";

const MAX_JUDGED_CHARS = 8000;
/** More matches than this are a series written from one template, not a disagreement. */
const MAX_SUSPICIONS = 3;

/** Two standing notes that should not both stand. A `contradiction` was declared with a link; the rest are guesses. */
export interface Conflict {
  kind: Suspicion | "contradiction";
  older: Entry;
  /** The one that prevails. Against a foreign note, whose date proves nothing, that is the user's own. */
  newer: Entry;
}

export interface Candidate {
  entry: Entry;
  /** In meaning, from 0 (merely related, or unknown) to 1. */
  closeness: number;
}

export function suspicionsAmong(entry: Entry, candidates: Candidate[]): Conflict[] {
  if (!canConflict(entry)) return [];
  const found = candidates.flatMap(({ entry: other, closeness }) => {
    // Two keys are the writer's word that these are two things.
    if (!canConflict(other) || (entry.key && other.key && entry.key !== other.key)) return [];
    const { older, newer } = byAge(entry, other);
    const kind = judgePair(statementOf(older.text), statementOf(newer.text), closeness);
    return kind ? [{ kind, older, newer }] : [];
  });
  return found.length > MAX_SUSPICIONS ? [] : found;
}

/** Maps and pages describe an area each, and resemble one another by design. */
export function canConflict({ kind, state, text }: Entry): boolean {
  const isPoint = groupOf(kind) === "notes" && kind !== "map" && kind !== "page" && text.length <= MAX_JUDGED_CHARS;
  return isPoint && state === "active";
}

/** By when they were first written: neither pinning an old note nor dating it in the future makes it the newer. */
export function byAge(one: Entry, other: Entry): { older: Entry; newer: Entry } {
  const writtenAt = ({ created_at }: Entry): number => (isInFuture(created_at) ? 0 : created_at);
  const isOlder = (writtenAt(one) - writtenAt(other) || one.seq - other.seq) < 0;
  return isOlder ? { older: one, newer: other } : { older: other, newer: one };
}
