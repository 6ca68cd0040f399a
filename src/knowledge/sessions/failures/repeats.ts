// A failure and the traces of the prompts that it spans hold the same commands, so a purge takes them together.

import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { TRACE_SPEAKER } from "../trace.ts";
import { FAILURE_SPEAKER } from "./failure.ts";

type Span = Pick<Entry, "seq" | "created_at" | "updated_at">;

export function withFailuresAndTraces(store: Store, seqs: number[]): number[] {
  const given = new Set(seqs);
  const ofCalls = entriesBySeq(store, seqs).filter(
    ({ speaker }) => speaker === TRACE_SPEAKER || speaker === FAILURE_SPEAKER,
  );
  const sql = "SELECT seq, created_at, updated_at FROM entries WHERE session = ? AND speaker = ? ORDER BY created_at";
  return [...new Set(ofCalls.map(({ session }) => session))].flatMap((session) => {
    const traces = store.all<Span>(sql, session, TRACE_SPEAKER);
    return store.all<Span>(sql, session, FAILURE_SPEAKER).flatMap((failure) => {
      // A trace lasts until the next begins.
      const spanned = traces.filter(
        ({ created_at }, index) =>
          created_at <= failure.updated_at && (traces[index + 1]?.created_at ?? Infinity) > failure.created_at,
      );
      if (given.has(failure.seq)) return spanned.map(({ seq }) => seq);
      return spanned.some(({ seq }) => given.has(seq)) ? failure.seq : [];
    });
  });
}
