import type { Entry } from "../../store/entries/entry.ts";

/** A note as it was when the plan was made. Its step is skipped if the note has been revised since. */
export type NoteSnapshot = Pick<Entry, "id" | "text"> & { revision: number };

/**
 * The first of `notes` stays, and any others are superseded by it. It takes the first of `texts`, if there are any,
 * and the other texts become new notes.
 */
export interface Step {
  kind: "merge" | "split" | "supersede";
  notes: [NoteSnapshot, ...NoteSnapshot[]];
  texts: string[];
  reason: string;
}

/** Notes that are left for a person to settle. The reason quotes no note, so a purge need not remove it. */
export interface Unresolved {
  ids: string[];
  reason: string;
}

export interface Plan {
  steps: Step[];
  /** Automatic links that lead to retired notes. */
  dangling: number;
}

/** One note that a step changed: its revision before, or 0 if the step made it, and after. */
export interface Touched {
  id: string;
  before: number;
  after: number;
}
