import { headline } from "../../../agents/transcripts/error-lines.ts";
import { FAILURE_SPEAKER, parseFailure } from "../../../knowledge/sessions/failures/failure.ts";
import { signatureOf } from "../../../knowledge/sessions/failures/signature.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { type Selection, whereClause } from "../../../store/entries/filter.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { remarksOn } from "./explanation.ts";
import { hasCommand, remedyKey, remedyOf } from "./remedy.ts";
import { isWorthSaying } from "./worth.ts";

export interface FixGroup {
  /** The failures that had one error and one remedy. */
  failures: Entry[];
  /** The newest of them that is worth telling. */
  fix: Entry;
}

/** The fixes that an agent would be told if their errors came again, newest first. Each is weighed only when it is reached. */
export function fixGroups(store: Store, failures: Entry[]): IteratorObject<FixGroup> {
  const mended = failures
    .toSorted((a, b) => b.created_at - a.created_at || b.seq - a.seq)
    .map((entry) => {
      const failure = parseFailure(entry.text);
      return { entry, failure, remedy: remedyOf(failure) };
    })
    .filter(({ remedy }) => hasCommand(remedy) || remedy.edited.length > 0);
  const groups = Map.groupBy(
    mended,
    ({ entry, failure, remedy }) =>
      `${entry.project} ${signatureOf(headline(failure.error) ?? "")} ${remedyKey(remedy)}`,
  );
  return groups.values().flatMap((group) => {
    const told = group.find((each) => {
      const { entry, failure } = each;
      const remarks = remarksOn(store, entry, failure);
      return isWorthSaying({ ...each, remarks, score: 1, shared: failure.error, isExact: true });
    });
    return told ? [{ fix: told.entry, failures: group.map(({ entry }) => entry) }] : [];
  });
}

/** One failure for each of those fixes. */
export function knownFixes(store: Store, selection: Selection): Entry[] {
  const { sql, values } = whereClause(selection);
  const seqs = store.column<number>(`SELECT seq FROM entries WHERE ${sql} AND speaker = ?`, ...values, FAILURE_SPEAKER);
  return Array.from(fixGroups(store, entriesBySeq(store, seqs)), ({ fix }) => fix);
}
