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

/** The failures whose remedy an agent would be told if the same error came again. Newest first, and each fix once. */
export function knownFixes(store: Store, selection: Selection): Entry[] {
  const { sql, values } = whereClause(selection);
  const query = `SELECT seq FROM entries WHERE ${sql} AND speaker = ? ORDER BY created_at DESC, seq DESC`;
  const fixes = new Map<string, Entry>();
  for (const entry of entriesBySeq(store, store.column(query, ...values, FAILURE_SPEAKER))) {
    const failure = parseFailure(entry.text);
    const remedy = remedyOf(failure);
    const key = `${entry.project} ${signatureOf(headline(failure.error) ?? "")} ${remedyKey(remedy)}`;
    if (fixes.has(key) || (!hasCommand(remedy) && remedy.edited.length === 0)) continue;
    const again = { entry, failure, score: 1, shared: failure.error, isExact: true };
    if (isWorthSaying({ ...again, remedy, remarks: remarksOn(store, entry, failure) })) fixes.set(key, entry);
  }
  return [...fixes.values()];
}
