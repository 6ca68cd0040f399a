import { writeAnchor } from "../../../knowledge/claims/anchors.ts";
import { PRIORITY } from "../../../store/db/jobs.ts";
import type { Store } from "../../../store/db/store.ts";
import { type Content, contentOf, DEFAULT_IMPORTANCE, type Entry, isAuthored } from "../../../store/entries/entry.ts";
import { duplicatesOf, hasEntry, requireEntry } from "../../../store/entries/lookup.ts";
import {
  appendRevision,
  insertRevision,
  latestRevision,
  type Revision,
  revisionsOf,
} from "../../../store/entries/revisions.ts";
import { hashOf, insertEntries, updateEntries } from "../../../store/entries/rows.ts";
import { wasPurged } from "../../../store/entries/tombstones.ts";
import { IMPORT_ACTION } from "../import-record.ts";
import type { Changes } from "./journal.ts";
import type { Incoming } from "./prepare.ts";

export const UNDO_ACTION = "undo-import";

const FOLLOWED = ["kind", "text", "tags", "topic", "importance", "pinned", "state", "superseded_by"] as const;
const UNSET: Partial<Content> = {
  tags: [],
  topic: null,
  importance: DEFAULT_IMPORTANCE,
  pinned: false,
  state: "active",
  superseded_by: null,
};

export interface Plan {
  fresh: Incoming[];
  changed: { before: Entry; after: Entry }[];
}

/** What storing a batch would do. It only reads, so a dry run shares it. */
export function planEntries(store: Store, batch: Incoming[]): Plan {
  const plan: Plan = { fresh: [], changed: [] };
  for (const each of new Map(batch.map((each) => [each.draft.id, each])).values()) {
    if (wasPurged(store, each.draft)) continue;
    if (hasEntry(store, each.draft.id)) plan.changed.push(...changeAtSource(store, each));
    else if (!duplicateIn(store, each.draft.project, each)) plan.fresh.push(each);
  }
  return plan;
}

/** Must run in the transaction that made the plan. */
export function storeEntries(store: Store, { fresh, changed }: Plan): Pick<Changes, "entries" | "revised"> {
  const drafts = fresh.map(({ draft }) => draft);
  const entries = insertEntries(store, drafts, PRIORITY.bulk);
  for (const [index, entry] of entries.entries()) {
    const { revisions = [], anchors = [] } = fresh[index] ?? {};
    for (const revision of revisions) insertRevision(store, entry, revision);
    if (revisions.length === 0 && isAuthored(entry.kind)) appendRevision(store, entry, IMPORT_ACTION, entry.author);
    for (const { text = entry.text, ...anchor } of anchors) {
      writeAnchor(store, { ...entry, hash: hashOf({ ...entry, text }) }, anchor);
    }
  }
  const revised = updateEntries(store, changed).map((entry): [number, number] => {
    appendRevision(store, entry, IMPORT_ACTION, entry.author);
    return [entry.seq, latestRevision(store, entry)?.number ?? 0];
  });
  return { entries: entries.map(({ seq }) => seq), revised };
}

/** The entry in a project that says the same under another id. */
export function duplicateIn(store: Store, project: number, { draft, hasOwnId }: Incoming): Entry | undefined {
  if (hasOwnId || draft.kind === "message") return undefined;
  return duplicatesOf(store, { ...draft, project }).find(({ source }) => !draft.source || source === draft.source);
}

/** The edit for a mirrored entry. It has only the fields that changed at the source, so the user's own edits stay. */
function changeAtSource(store: Store, { draft, mirrored }: Incoming): Plan["changed"] {
  if (!mirrored || !isAuthored(draft.kind)) return [];
  const before = requireEntry(store, draft.id);
  const revisions = revisionsOf(store, before);
  const given: Partial<Content> = Object.fromEntries(
    (mirrored === true ? FOLLOWED : [mirrored]).flatMap((field) => {
      const value = draft[field] ?? UNSET[field];
      const last = lastRead(revisions, field);
      return last && !Bun.deepEquals(value, last.content[field]) ? [[field, value]] : [];
    }),
  );
  const { updated_at = 0 } = draft;
  const after = { ...before, ...given, updated_at: updated_at > before.updated_at ? updated_at : Date.now() };
  return Bun.deepEquals(contentOf(after), contentOf(before)) ? [] : [{ before, after }];
}

/** The last revision in which an import set the field. A later one may only have kept the user's value. */
function lastRead(revisions: Revision[], field: keyof Content): Revision | undefined {
  return revisions.findLast(
    ({ action, content }, index) =>
      (action === IMPORT_ACTION || action === UNDO_ACTION) &&
      !Bun.deepEquals(content[field], revisions[index - 1]?.content[field]),
  );
}
