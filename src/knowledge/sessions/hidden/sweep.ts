// Takes hidden values out of what was stored before they were known. Each sweep must run in a transaction.

import { agentNamed } from "../../../agents/registry.ts";
import type { ArchiveFormat } from "../../../agents/transcripts/reader.ts";
import { withholdSecretFiles } from "../../../agents/transcripts/secret-reads.ts";
import type { Store } from "../../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../../store/entries/entry.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import { updateEntries } from "../../../store/entries/rows.ts";
import { rewriteArchived } from "../archive.ts";
import { type ConversationRow, conversationById } from "../conversations.ts";
import { hideInCursor, hideInJson, withoutHidden } from "./hide.ts";
import type { HiddenValues } from "./values.ts";

const PAGE = 200;

/** Undefined for an imported chat, which has no archive. Call it before the transaction, which cannot await. */
export async function archiveFormatOf(store: Store, id: string): Promise<ArchiveFormat | undefined> {
  const client = conversationById(store, id)?.client;
  return client ? (await agentNamed(client)?.history?.loadReader())?.archive : undefined;
}

/** Redacts a conversation's messages, ledger, narrative, proposals, archive and cursors. */
export function sweepConversation(
  store: Store,
  id: string,
  hidden: HiddenValues,
  format: ArchiveFormat | undefined,
): void {
  const sql = `SELECT * FROM entries WHERE session = ? AND seq > ? AND shared IS NULL ORDER BY seq LIMIT ${PAGE}`;
  for (let last: number | undefined = hidden.size > 0 ? 0 : undefined; last !== undefined; ) {
    const entries: Entry[] = store.all<EntryRow>(sql, id, last).map(fromRow);
    for (const entry of entries) sweepEntry(store, entry, hidden);
    last = entries.at(-1)?.seq;
  }
  const conversation = conversationById(store, id);
  if (conversation) sweepRecords(store, conversation, hidden, format);
}

function sweepRecords(
  store: Store,
  { id, ledger }: ConversationRow,
  hidden: HiddenValues,
  format: ArchiveFormat | undefined,
): void {
  const secretCalls: string[] = [];
  rewriteArchived(store, id, ({ owners, json }) => {
    const row = JSON.parse(json);
    const hadSecretFile = withholdSecretFiles(format?.toolUsesOf(row) ?? [], secretCalls).length > 0;
    return { owners, json: hideInJson(hadSecretFile ? JSON.stringify(row) : json, hidden, format) };
  });
  const facts = ledger && hideInJson(ledger, hidden);
  store.run("UPDATE conversations SET ledger = ?1 WHERE id = ?2 AND ledger != ?1", facts, id);
  const cursors = "SELECT key, cursor FROM transcripts WHERE conversation = ? AND cursor IS NOT NULL";
  for (const [key, cursor] of store.rows<[string, string]>(cursors, id)) {
    const swept = JSON.stringify(hideInCursor(JSON.parse(cursor), hidden));
    store.run("UPDATE transcripts SET cursor = ?1 WHERE key = ?2 AND cursor != ?1", swept, key);
  }
  const proposals = "SELECT id, text FROM proposals WHERE conversation = ? AND text IS NOT NULL";
  for (const [proposal, text] of store.rows<[string, string]>(proposals, id)) {
    store.run("UPDATE proposals SET text = ?1 WHERE id = ?2 AND text != ?1", hidden.hide(text), proposal);
  }
}

/** Redacts an entry and all its revisions in place. Adding a revision would leave the value in the earlier ones. */
export function sweepEntry(store: Store, before: Entry, hidden: HiddenValues): void {
  const revisions = revisionsOf(store, before);
  const texts = [before.text, ...revisions.map(({ content }) => content.text)];
  if (texts.some((text) => hidden.hide(text) !== text)) sweepClaims(store, before, hidden);
  for (const { number, content } of revisions) {
    const after = withoutHidden(content, hidden);
    if (Bun.deepEquals(after, content)) continue;
    store.run(
      "UPDATE revisions SET content = ? WHERE entry = ? AND number = ?",
      JSON.stringify(after),
      before.seq,
      number,
    );
  }
  const after = withoutHidden(before, hidden);
  if (Bun.deepEquals(after, before)) return;
  const [{ hash } = before] = updateEntries(store, [{ before, after }]);
  // Anchors and cited paths are keyed by the hash of the note's text. They still hold, so they move to the new hash.
  for (const table of ["anchors", "cited_paths"]) {
    store.run(`UPDATE OR REPLACE ${table} SET hash = ? WHERE entry = ? AND hash = ?`, hash, before.seq, before.hash);
  }
}

/** A claim about lines quotes its note, perhaps a value in pieces. Those of a note that had one are no longer checked. */
function sweepClaims(store: Store, entry: Entry, hidden: HiddenValues): void {
  for (const [hash, json] of store.rows<[number, string]>(
    "SELECT hash, claims FROM anchors WHERE entry = ?",
    entry.seq,
  )) {
    const claims: { kind: string }[] = JSON.parse(json);
    const others = claims.filter(({ kind }) => kind !== "lines" && kind !== "absence");
    const swept =
      others.length < claims.length ? [...others, { kind: "path", cited: "a hidden value", targets: [] }] : others;
    store.run(
      "UPDATE anchors SET claims = ? WHERE entry = ? AND hash = ?",
      JSON.stringify(swept, (key, value) => (key === "text" ? hidden.hide(value) : value)),
      entry.seq,
      hash,
    );
  }
}
