import type { Entry } from "../../../store/entries/entry.ts";

// Every read loads this file, and loads the rest of this folder only for a note that has a command or a proof run.

/** The note that sums up a contract's last proof run has this key, followed by the contract's path. */
export const PROOF_KEY_PREFIX = "proof:";

export function isProofNote({ key }: Pick<Entry, "key">): boolean {
  return key?.startsWith(PROOF_KEY_PREFIX) ?? false;
}

export function restsOnEvidence(entry: Entry): boolean {
  return Boolean(entry.verify) || isProofNote(entry);
}
