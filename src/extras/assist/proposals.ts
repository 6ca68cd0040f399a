import { UserError } from "../../base/errors.ts";
import { derivedId } from "../../base/ids.ts";
import { quoted } from "../../base/text.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";

export interface Proposal extends Pick<Entry, "id" | "kind" | "text" | "project"> {
  conversation: string;
}

const OPEN = `SELECT proposals.id, kind, text, conversation, project
              FROM proposals CROSS JOIN conversations ON conversations.id = conversation WHERE text IS NOT NULL`;

/** Stores a proposed note. Returns false if the same text was proposed before. */
export function propose(store: Store, { project, conversation, kind, text }: Omit<Proposal, "id">): boolean {
  const values = [derivedId(project, text.toLowerCase()), conversation, kind, text, Date.now()];
  return store.run("INSERT OR IGNORE INTO proposals VALUES (?, ?, ?, ?, ?)", ...values).changes > 0;
}

export function openProposals(store: Store, project: number): Proposal[] {
  return store.all(`${OPEN} AND project = ? ORDER BY created_at, kind, text`, project);
}

export function requireProposal(store: Store, given: string): Proposal {
  const proposal = rowByPrefix<Proposal>(store, OPEN, given);
  if (proposal) return proposal;
  throw new UserError(`No proposal has the id ${quoted(given)}. See \`moorline review\`.`);
}

export function settleProposal(store: Store, id: string): void {
  store.write(() => store.run("UPDATE proposals SET text = NULL WHERE id = ?", id));
}
