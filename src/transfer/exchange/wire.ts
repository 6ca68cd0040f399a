import { isoTime } from "../../base/time.ts";
import { exportAnchor, writtenAnchor } from "../../knowledge/claims/anchoring/portable.ts";
import { anchorOf } from "../../knowledge/claims/anchors.ts";
import { type Fact, sentenceOf } from "../../knowledge/graph/fact.ts";
import type { Link } from "../../knowledge/graph/links.ts";
import type { Store } from "../../store/db/store.ts";
import { contentOf, type Entry } from "../../store/entries/entry.ts";
import { type Revision, revisionsOf } from "../../store/entries/revisions.ts";
import { hashOf } from "../../store/entries/rows.ts";
import { withoutNulls } from "./fields.ts";

// Writes the records that line.ts reads. Equal records give equal bytes on any machine, which sync relies on.

/** A link with the ids of its ends. */
export type JoinedLink = Omit<Link, "removed"> & { removed: number; from: string; to: string };

export function entryFields(store: Store, entry: Entry): object {
  const { id, key, author, source, session, speaker, branch, git_commit: commit } = entry;
  const revisions = revisionsOf(store, entry);
  const anchors = anchorsOf(store, entry, revisions);
  return withoutNulls({
    id,
    ...contentOf(entry),
    key,
    author,
    source,
    session,
    speaker,
    branch,
    commit,
    ...timesOf(entry),
    anchors: anchors.length > 0 ? anchors : null,
    revisions: revisions.length > 0 ? revisions.map((revision) => revisionFields(revision, entry)) : null,
  });
}

export function linkFields(link: JoinedLink): object {
  const { id, from, type: relation, to, weight, reason, author } = link;
  const removed = link.removed ? true : null;
  return withoutNulls({ type: "link", id, from, relation, to, weight, removed, reason, author, ...timesOf(link) });
}

/** `entry` is the id of the entry that supports it. `text` is for people and for `jq`, and is not read back. */
export function factFields(fact: Fact, entry: string | undefined): object {
  const { id, subject, subject_type, predicate, object, object_type, confidence, author } = fact;
  const [valid_from, valid_to] = [fact.valid_from, fact.valid_to].map((time) => (time === null ? null : isoTime(time)));
  return withoutNulls({
    type: "fact",
    id,
    text: sentenceOf(fact),
    subject,
    subject_type,
    predicate,
    object,
    object_type,
    confidence,
    valid_from,
    valid_to,
    entry,
    author,
    ...timesOf(fact),
  });
}

/** Every link that someone made between two private entries, removed ones too. */
export function privateLinks(store: Store): JoinedLink[] {
  return store.all(
    `SELECT links.*, one.id AS "from", other.id AS "to" FROM links
     CROSS JOIN entries AS one ON one.seq = links.source CROSS JOIN entries AS other ON other.seq = links.target
     WHERE one.shared IS NULL AND other.shared IS NULL ORDER BY links.created_at, links.id`,
  );
}

/** A revision's fields. Its text is omitted if it equals the entry's current text. */
function revisionFields(revision: Revision, entry: Entry): object {
  const { id, number, parents, device, action, author, created_at, content: given } = revision;
  const text = given.text === entry.text ? undefined : given.text;
  const content = { ...contentOf(given), text, verify: given.verify ?? undefined };
  return { id, number, parents, device, action, author, created_at: isoTime(created_at), content };
}

/** The anchors of the current and all earlier wordings, so that a rollback finds the claims that its text had. */
function anchorsOf(store: Store, entry: Entry, revisions: Revision[]): object[] {
  const wordings = new Map<string, string | undefined>([[entry.text, undefined]]);
  for (const { id, content } of revisions) wordings.getOrInsert(content.text, id);
  return [...wordings].flatMap(([text, revision]) => {
    const wording = { ...entry, hash: hashOf({ ...entry, text }) };
    // An anchor without claims is exported too: it may come from a confirmation that dropped them.
    const anchor = exportAnchor(store, wording) ?? anchorOf(store, wording);
    const written = anchor && writtenAnchor(anchor);
    return written ? { revision, ...written } : [];
  });
}

function timesOf({ created_at, updated_at }: Pick<Entry, "created_at" | "updated_at">): object {
  return { created_at: isoTime(created_at), updated_at: isoTime(updated_at) };
}
