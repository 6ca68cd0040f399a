// Takes back the decision on a finding or a proposal, so that it is up for review again.
import { UserError } from "../../base/errors.ts";
import type { Store } from "../../store/db/store.ts";
import type { Proposal } from "./proposals.ts";

export function reopenFinding(store: Store, id: string): void {
  store.write(() => store.run("UPDATE findings SET closed_by = NULL WHERE id = ?", id));
}

/** Returns a function that reopens the proposal. Call this before settling it, since settling erases its text. */
export function proposalReopener(store: Store, { id, text, conversation }: Proposal): (store: Store) => void {
  const sql = "SELECT seq FROM entries WHERE session = ? AND kind = 'message' AND state = 'active'";
  const messages = new Set(store.column(sql, conversation));
  return (later) => {
    // A proposal may repeat any message of its conversation, so it must not outlive one that was forgotten.
    if (!messages.isSubsetOf(new Set(later.column(sql, conversation)))) {
      throw new UserError("That cannot be undone, as a message of its conversation has been forgotten since.");
    }
    later.write(() => later.run("UPDATE proposals SET text = ? WHERE id = ?", text, id));
  };
}
