import { UserError } from "../../base/errors.ts";
import { derivedId } from "../../base/ids.ts";
import { MAX_TAGS } from "../../base/limits.ts";
import type { Content } from "../../store/entries/entry.ts";
import type { Revision } from "../../store/entries/revisions.ts";

// Merges an entry's histories. The result depends only on the set of revisions, so all machines reach the same one.

/** The action of a revision that joins two edits which disagree. Those that agree are joined by a `merge`. */
const CONFLICT = "conflict";

/** The groups of fields that are merged as a unit. */
const FIELDS = [
  ["text"],
  ["kind"],
  ["topic"],
  ["importance"],
  ["pinned"],
  ["verify"],
  ["state", "superseded_by"],
] as const;

/** Merges revisions into one renumbered history, whose last revision descends from all the others. */
export function mergeHistories(revisions: Revision[]): Revision[] {
  const all = new Map(revisions.map((revision) => [revision.id, revision]));
  const parents = new Set([...all.values()].flatMap((revision) => revision.parents));
  const [first, ...rest] = [...all.values()].filter(({ id }) => !parents.has(id)).sort(byTime);
  let head = first;
  for (const next of rest) {
    head = joined(head ?? next, next, all);
    all.set(head.id, head);
  }
  return ordered(all).map((revision, index) => ({ ...revision, number: index + 1 }));
}

/** Each field goes to the side that changed it. Where both did, the later edit shows and the other stays in history. */
function joined(earlier: Revision, later: Revision, all: Map<string, Revision>): Revision {
  const left = ancestry(earlier, all);
  const right = ancestry(later, all);
  const inOrder = ordered(all);
  // There may be no common ancestor, as when two machines imported the same source. The oldest revision is then the
  // base.
  const base = (inOrder.findLast(({ id }) => left.has(id) && right.has(id)) ?? inOrder[0] ?? earlier).content;
  const content: Content = { ...later.content, tags: mergedTags(base, earlier.content, later.content) };
  let disagree = earlier.action === CONFLICT || later.action === CONFLICT;
  for (const fields of FIELDS) {
    const differ = (a: Content, b: Content): boolean => fields.some((field) => a[field] !== b[field]);
    if (!differ(earlier.content, base) || !differ(earlier.content, later.content)) continue;
    if (differ(later.content, base)) disagree = true;
    else for (const field of fields) Object.assign(content, { [field]: earlier.content[field] });
  }
  // A forget wins over any edit that was made without knowing of it.
  const forgot = (side: Revision, own: Set<string>, seen: Set<string>): boolean =>
    side.content.state === "archived" && [...own.difference(seen)].some((id) => all.get(id)?.action === "archive");
  if (forgot(earlier, left, right) || forgot(later, right, left)) content.state = "archived";
  return {
    id: derivedId(earlier.id, later.id),
    number: 0,
    parents: [earlier.id, later.id],
    device: later.device,
    action: disagree ? CONFLICT : "merge",
    author: null,
    created_at: later.created_at,
    content,
  };
}

function mergedTags(base: Content, one: Content, other: Content): string[] {
  const wasRemoved = (tag: string): boolean =>
    base.tags.includes(tag) && !(one.tags.includes(tag) && other.tags.includes(tag));
  return [...new Set([...one.tags, ...other.tags])].filter((tag) => !wasRemoved(tag)).slice(0, MAX_TAGS);
}

function ancestry(head: Revision, all: Map<string, Revision>): Set<string> {
  const seen = new Set([head.id]);
  for (const id of seen) for (const parent of all.get(id)?.parents ?? []) seen.add(parent);
  return seen;
}

/** Sorts revisions by time, but never puts one before its parent, whatever the machines' clocks say. */
function ordered(all: Map<string, Revision>): Revision[] {
  const waiting = [...all.values()].sort(byTime);
  const placed = new Map<string, Revision>();
  while (waiting.length > 0) {
    const index = waiting.findIndex(({ parents }) => parents.every((id) => placed.has(id) || !all.has(id)));
    const [next] = index < 0 ? [] : waiting.splice(index, 1);
    if (!next) throw new UserError("Its revisions descend from one another in a circle.");
    placed.set(next.id, next);
  }
  return [...placed.values()];
}

function byTime(a: Revision, b: Revision): number {
  return a.created_at - b.created_at || (a.id < b.id ? -1 : 1);
}
