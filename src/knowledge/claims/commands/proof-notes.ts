import type { Entry } from "../../../store/entries/entry.ts";

// All that an ordinary read loads of this folder.

/** Before the contract's path, in the key of the note that sums up its last run. */
export const PROOF_KEY_PREFIX = "proof:";

export function isProofNote({ key }: Pick<Entry, "key">): boolean {
  return key?.startsWith(PROOF_KEY_PREFIX) ?? false;
}

export function restsOnEvidence(entry: Entry): boolean {
  return Boolean(entry.verify) || isProofNote(entry);
}
