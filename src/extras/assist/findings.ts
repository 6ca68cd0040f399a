// Problems that a model's audit found in notes. A finding stays open until someone closes it, even after an edit.

import { UserError } from "../../base/errors.ts";
import { derivedId } from "../../base/ids.ts";
import { quoted } from "../../base/text.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";

export interface AuditFinding {
  id: string;
  entry: number;
  /** The words of the note that the model doubts. */
  quote: string;
  problem: string;
  model: string;
}

/** The project's open findings, oldest first, on active notes only. */
export function openFindings(store: Store, project: number): AuditFinding[] {
  const sql = `SELECT findings.id, entry, quote, problem, model FROM findings CROSS JOIN entries ON seq = entry
               WHERE closed_by IS NULL AND project = ? AND state = 'active' ORDER BY findings.created_at, entry`;
  return store.all(sql, project);
}

export function raiseFinding(
  store: Store,
  note: Entry,
  { quote, problem, model }: Omit<AuditFinding, "id" | "entry">,
): void {
  const values = [derivedId(note.id, quote), note.seq, quote, problem, model, Date.now()];
  store.run("INSERT OR IGNORE INTO findings VALUES (?, ?, ?, ?, ?, ?, NULL)", ...values);
}

export function closeFinding(store: Store, given: string, author: string): string {
  const id = rowByPrefix(store, "SELECT id FROM findings WHERE closed_by IS NULL", given)?.id;
  if (!id) throw new UserError(`No open finding has the id ${quoted(given)}. See \`moorline review\`.`);
  store.write(() => store.run("UPDATE findings SET closed_by = ? WHERE id = ?", author, id));
  return id;
}

export interface Opinion {
  verdict: Conflict["kind"] | "compatible";
  reason: string;
}

export function opinionOn(store: Store, { older, newer }: Conflict): Opinion | undefined {
  return store.get("SELECT verdict, reason FROM conflict_opinions WHERE older = ? AND newer = ?", older.seq, newer.seq);
}
