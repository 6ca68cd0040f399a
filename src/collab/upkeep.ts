// Keeps collaborations in step with the notes and projects that they belong to.
import type { Store } from "../store/store.ts";

/** A collaboration's messages repeat its notes, so a purge of either note takes both. A trigger deletes the rest. */
export function withCollaborationNotes(store: Store, seqs: number[]): number[] {
  const related = store.column<number>(
    `SELECT note.seq FROM collaborations
       JOIN entries AS purged ON purged.id IN (collaborations.id, plan_note)
       JOIN entries AS note ON note.id IN (collaborations.id, plan_note)
     WHERE purged.seq IN (SELECT value FROM json_each(?))`,
    JSON.stringify(seqs),
  );
  return [...new Set([...seqs, ...related])];
}

export function moveCollaborations(store: Store, from: number, into: number): void {
  store.run("UPDATE collaborations SET project = ? WHERE project = ?", into, from);
}
