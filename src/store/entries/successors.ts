import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import type { Store } from "../db/store.ts";
import { type Entry, type EntryRow, fromRow } from "./entry.ts";
import { revisionsOf } from "./revisions.ts";

/** The end of the entry's chain of successors: the first active one, or else the last that is in the store. */
export function lastSuccessor(store: Store, entry: Entry): Entry {
  // Two machines can each supersede the other's choice, which sync joins into a circle.
  const seen = new Set([entry.seq]);
  let last = entry;
  while (last.state !== "active") {
    const next = successorOf(store, last);
    if (!next || seen.has(next.seq)) break;
    seen.add(next.seq);
    last = next;
  }
  return last;
}

/** Throws for an entry that is no longer recalled, since nobody would see a write to it. */
export function refuseRetired(store: Store, entry: Entry): Entry {
  if (entry.state === "active") return entry;
  const id = shortId(entry.id);
  const last = lastSuccessor(store, entry);
  const lastId = shortId(last.id);
  if (last.seq === entry.seq) throw new UserError(`Nothing was changed: ${id} ${whyRetired(entry)}`);
  const replaced = `Nothing was changed: ${id} was superseded by ${lastId}`;
  if (last.state !== "active") throw new UserError(`${replaced}, which ${whyRetired(last)}`);
  throw new UserError(`${replaced}${last.shared ? ", a shared note" : ""}. Use that id instead.`);
}

/** Throws for an entry that has an active successor: forgetting it would leave that one recalled. */
export function refuseReplaced(store: Store, entry: Entry): Entry {
  return lastSuccessor(store, entry).state === "active" ? refuseRetired(store, entry) : entry;
}

/** Throws for the private original of a shared note that is in use: restoring it would recall the note twice. */
export function refuseSharedOriginal(store: Store, entry: Entry): Entry {
  const copy = entry.state === "superseded" ? successorOf(store, entry) : undefined;
  if (!copy?.shared || copy.state !== "active") return entry;
  const retiring = revisionsOf(store, entry).findLast(({ action }) => action === "share" || action === "supersede");
  if (retiring?.action !== "share") return entry;
  const copyId = shortId(copy.id);
  throw new UserError(
    `Nothing was changed: ${shortId(entry.id)} is in use as the shared note ${copyId}. ` +
      `\`moorline unshare ${copyId}\` makes it private again.`,
  );
}

function whyRetired({ id, state, shared, superseded_by }: Entry): string {
  if (shared) return "is a shared note whose file is not checked out. Switch to a branch that has it.";
  const restore = `\`moorline restore ${shortId(id)}\` brings it back.`;
  if (state === "archived" || !superseded_by) return `is ${state}. ${restore}`;
  return `was superseded by ${shortId(superseded_by)}, which is not in use here. ${restore}`;
}

function successorOf(store: Store, { superseded_by: id, project }: Entry): Entry | undefined {
  if (!id) return undefined;
  const named = store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", id);
  if (named && (named.state === "active" || !named.shared)) return fromRow(named);
  const row = otherCopy(store, project, id) ?? unsharedOriginal(store, project, id) ?? named;
  return row && fromRow(row);
}

/** A shared note's copy has an id of its own when another worktree's copy took the id in the file. */
function otherCopy(store: Store, project: number, sharedId: string): EntryRow | undefined {
  const sql = "SELECT * FROM entries WHERE project = ? AND shared = ? AND state = 'active'";
  return store.get(sql, project, sharedId);
}

/** `unshare` deletes the copy and revives the private note that it was made from. */
function unsharedOriginal(store: Store, project: number, sharedId: string): EntryRow | undefined {
  const sql = `SELECT entries.* FROM revisions CROSS JOIN entries ON seq = entry
               WHERE action = 'share' AND json_extract(content, '$.superseded_by') = ?2
                 AND project = ?1 AND superseded_by IS NOT ?2`;
  return store.get(sql, project, sharedId);
}
