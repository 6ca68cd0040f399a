import { UserError } from "../../base/errors.ts";
import { randomId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import { refuseChunk } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { phrase } from "./phrase.ts";

export const LINK_TYPES = ["related", "depends_on", "part_of", "derived_from", "contradicts", "supersedes"] as const;
export type LinkType = (typeof LINK_TYPES)[number];

const MAX_REASON_CHARS = 1000;

/** A link that someone made, read as "source depends on target". Both ends are a `seq`. */
export interface Link {
  id: string;
  source: number;
  target: number;
  type: LinkType;
  /** Above 0, up to 1. */
  weight: number;
  removed: boolean;
  reason: string | null;
  author: string | null;
  created_at: number;
  updated_at: number;
}

export type LinkDraft = { source: Entry; target: Entry; type: LinkType } & Partial<Omit<Link, "source" | "target">>;

type LinkRow = Omit<Link, "removed"> & { removed: number };

export function isSymmetric(type: LinkType): boolean {
  return type === "related" || type === "contradicts";
}

/**
 * Stores a link, or with `removed` its removal. Two entries have one link of each type. A draft with `updated_at` comes
 * from an import or a sync: the later record wins whatever the order of arrival, so machines converge. A `supersedes`
 * link does not retire its target; `supersede` does.
 */
export function addLink(store: Store, draft: LinkDraft): { link: Link; changed: boolean } {
  const [source, target] = endsOf(draft);
  const text = draft.reason?.trim() ? phrase("reason", draft.reason, MAX_REASON_CHARS).text : null;
  const { author } = admit({ author: draft.author ?? null }).fields;
  return store.write(() => {
    const known = findLink(store, draft);
    const created_at = draft.created_at ?? draft.updated_at ?? Date.now();
    const given: Link = {
      source: source.seq,
      target: target.seq,
      type: draft.type,
      author,
      created_at,
      id: draft.id ?? known?.id ?? randomId(),
      weight: Math.min(Math.max(draft.weight ?? known?.weight ?? 1, 0.01), 1),
      removed: draft.removed ?? false,
      reason: draft.reason === undefined ? (known?.reason ?? null) : text,
      // A change made here must win even over a record from a machine whose clock runs ahead.
      updated_at: draft.updated_at ?? draft.created_at ?? Math.max(created_at, (known?.updated_at ?? 0) + 1),
    };
    if (known && draft.updated_at === undefined && stateOf(known) === stateOf(given)) {
      return { link: known, changed: false };
    }
    const link = known ? merged(known, given) : given;
    const { type, id, weight, removed, reason, updated_at } = link;
    store.run(
      "INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      source.seq,
      target.seq,
      type,
      id,
      weight,
      removed,
      reason,
      link.author,
      link.created_at,
      updated_at,
    );
    return { link, changed: !Bun.deepEquals(link, known) };
  });
}

/** The links that were made from or to an entry, oldest first. Export and sync also want the removed ones. */
export function linksOf(store: Store, entry: Pick<Entry, "seq">, { removed = false } = {}): Link[] {
  const sql = "SELECT * FROM links WHERE (source = ?1 OR target = ?1) AND removed <= ?2 ORDER BY created_at, id";
  return store.all<LinkRow>(sql, entry.seq, removed).map(fromRow);
}

function findLink(store: Store, draft: LinkDraft): Link | undefined {
  const [source, target] = endsOf(draft);
  const sql = "SELECT * FROM links WHERE source = ? AND target = ? AND type = ?";
  const row = store.get<LinkRow>(sql, source.seq, target.seq, draft.type);
  return row && fromRow(row);
}

function endsOf({ source, target, type }: LinkDraft): [Entry, Entry] {
  if (source.seq === target.seq) throw new UserError("An entry cannot be linked to itself. Name two different ones.");
  const ends: [Entry, Entry] = isSymmetric(type) && target.id < source.id ? [target, source] : [source, target];
  ends.forEach(refuseChunk);
  return ends;
}

function merged(known: Link, given: Link): Link {
  const tieBreak = (link: Link): string => `${stateOf(link)} ${link.author}`;
  const isLater = (given.updated_at - known.updated_at || (tieBreak(given) > tieBreak(known) ? 1 : -1)) > 0;
  return {
    ...(isLater ? given : known),
    id: [given.id, known.id].sort()[0] ?? known.id,
    created_at: Math.min(given.created_at, known.created_at),
  };
}

function stateOf({ removed, weight, reason }: Link): string {
  return JSON.stringify([removed, weight, reason]);
}

function fromRow(row: LinkRow): Link {
  return { ...row, removed: row.removed === 1 };
}
