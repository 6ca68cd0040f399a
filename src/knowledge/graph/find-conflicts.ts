import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { isInFuture } from "../../store/entries/foreign.ts";
import { judgePair, type Suspicion } from "./judge-pair.ts";
import { statementOf } from "./statement.ts";

const MAX_JUDGED_CHARS = 8000;
/** More matches than this are a series written from one template, not a disagreement. */
const MAX_SUSPICIONS = 3;

/**
 * Two active notes that repeat or contradict each other. A `contradiction` was declared with a link; the other kinds
 * are guesses.
 */
export interface Conflict {
  kind: Suspicion | "contradiction";
  older: Entry;
  /**
   * The note that wins. Against a foreign note that is the user's own, even if older, as foreign dates cannot be
   * trusted.
   */
  newer: Entry;
}

export interface Candidate {
  entry: Entry;
  /** Closeness in meaning, from 0 (merely related, or unknown) to 1. */
  closeness: number;
}

export function suspectedConflicts(entry: Entry, candidates: Candidate[]): Conflict[] {
  if (!canConflict(entry)) return [];
  const found = candidates.flatMap(({ entry: other, closeness }) => {
    // Different keys mean that the author intended two separate notes.
    if (!canConflict(other) || (entry.key && other.key && entry.key !== other.key)) return [];
    const { older, newer } = byAge(entry, other);
    const kind = judgePair(statementOf(older.text), statementOf(newer.text), closeness);
    return kind ? [{ kind, older, newer }] : [];
  });
  return found.length > MAX_SUSPICIONS ? [] : found;
}

/** Whether an entry is checked for conflicts. Maps and pages are not, since they resemble one another by design. */
export function canConflict({ kind, state, text }: Entry): boolean {
  const isPoint = groupOf(kind) === "notes" && kind !== "map" && kind !== "page" && text.length <= MAX_JUDGED_CHARS;
  return isPoint && state === "active";
}

/**
 * Orders two notes by creation time, so that neither pinning an old note nor dating it in the future makes it the
 * newer.
 */
export function byAge(one: Entry, other: Entry): { older: Entry; newer: Entry } {
  const writtenAt = ({ created_at }: Entry): number => (isInFuture(created_at) ? 0 : created_at);
  const isOlder = (writtenAt(one) - writtenAt(other) || one.seq - other.seq) < 0;
  return isOlder ? { older: one, newer: other } : { older: other, newer: one };
}
