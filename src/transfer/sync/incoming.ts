import { UserError } from "../../base/errors.ts";
import { exportAnchor } from "../../knowledge/claims/anchoring/portable.ts";
import { anchorOf, writeAnchor } from "../../knowledge/claims/anchors.ts";
import { addFact, factById } from "../../knowledge/graph/facts.ts";
import { addLink } from "../../knowledge/graph/links.ts";
import { PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { contentOf, type Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { hasEntry, requireEntry } from "../../store/entries/lookup.ts";
import { insertRevision, revisionsOf } from "../../store/entries/revisions.ts";
import { hashOf, insertEntries, updateEntries } from "../../store/entries/rows.ts";
import type { EntryRecord, FactRecord, ImportRecord, LinkRecord } from "../exchange/import-record.ts";
import type { RemoteFile } from "./layout.ts";
import { mergeHistories } from "./merge-history.ts";

/** Merges one of the remote's records into the store, and says whether that changed it. Must run in a transaction. */
export function receive(store: Store, file: RemoteFile, record: ImportRecord, project: number | undefined): boolean {
  if (record.type === "link" && record.from === file.id && record.to === file.to) return receiveLink(store, record);
  if (record.type === "link" || record.id !== file.id) throw new UserError("It is not the record that its name says.");
  if (project === undefined) throw new UserError("Its project's file is missing or cannot be read.");
  return record.type === "fact" ? receiveFact(store, record, project) : receiveEntry(store, record, file.id, project);
}

/**
 * Merges an entry's histories. Fields that are not in revisions are taken from the remote, so that all machines agree.
 */
function receiveEntry(store: Store, record: EntryRecord, id: string, project: number): boolean {
  const before = hasEntry(store, id) ? privateEntry(store, id) : undefined;
  const own = before ? revisionsOf(store, before) : [];
  const theirs = (record.revisions ?? []).map((each) => ({
    ...admit(each).fields,
    content: admit(each.content).fields,
  }));
  const history = mergeHistories([...own, ...theirs]);
  const head = history.at(-1);
  if (!head) throw new UserError("It has no revisions.");

  const { key = null, author = null, source = null, session = null, speaker = null } = record;
  const fields = {
    ...admit({ key, author, source, session, speaker }).fields,
    ...contentOf(head.content),
    branch: record.branch ?? null,
    git_commit: record.git_commit ?? null,
    created_at: record.created_at ?? head.created_at,
    updated_at: Math.max(record.updated_at ?? head.created_at, before?.updated_at ?? Number.MIN_SAFE_INTEGER),
  };
  const isSame = before && Bun.deepEquals(before, { ...before, ...fields }) && Bun.deepEquals(own, history);
  if (isSame) return receiveAnchors(store, before, record, false);
  const [entry] = (
    before
      ? updateEntries(store, [{ before, after: { ...before, ...fields } }])
      : insertEntries(store, [{ ...fields, id, project }], PRIORITY.bulk)
  ) as [Entry];
  store.run("DELETE FROM revisions WHERE entry = ?", entry.seq);
  for (const revision of history) insertRevision(store, entry, revision);
  receiveAnchors(store, entry, record, !before);
  return true;
}

/** Stores the remote's anchors. For each wording of the entry, the later anchor wins. */
function receiveAnchors(store: Store, entry: Entry, record: EntryRecord, isNew: boolean): boolean {
  const written = (record.anchors ?? []).filter(({ text = record.text, ...anchor }) => {
    const wording = { ...entry, hash: hashOf({ ...entry, text }) };
    const own = isNew ? undefined : (exportAnchor(store, wording) ?? anchorOf(store, wording));
    if (own && (own.anchored_at > anchor.anchored_at || Bun.deepEquals(own, anchor))) return false;
    writeAnchor(store, wording, anchor);
    return true;
  });
  return written.length > 0;
}

function receiveLink(store: Store, record: LinkRecord): boolean {
  const source = privateEntry(store, record.from);
  const target = privateEntry(store, record.to);
  return addLink(store, { ...record, source, target, type: record.relation }).changed;
}

function receiveFact(store: Store, record: FactRecord, project: number): boolean {
  const known = factById(store, record.id ?? "");
  // A supporting entry that is not synced, such as a message, is missing from the record, so the local one is kept.
  const entry = record.entry ? privateEntry(store, record.entry).seq : known?.entry;
  const { outcome } = addFact(store, { ...record, project: known?.project ?? project, entry });
  return outcome === "created" || outcome === "updated";
}

function privateEntry(store: Store, id: string): Entry {
  const entry = requireEntry(store, id);
  if (!entry.shared && entry.kind !== "chunk") return entry;
  throw new UserError("It has the id of something that a repository holds.");
}
