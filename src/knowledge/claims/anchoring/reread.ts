// Gives an anchor from an earlier version the claims that it lacks. They are read from the commit that the note was
// written on, and never from the working tree, where a false note could find something to agree with.

import type { JobContext } from "../../../store/db/jobs.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entryBySeq } from "../../../store/entries/lookup.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { weightOfPath } from "../../code/roles.ts";
import { type Anchor, anchorOf, givenFiles, writeAnchor } from "../anchors.ts";
import { checkoutOfProject } from "../checkouts.ts";
import { lastPart } from "../claim.ts";
import { isProofNote } from "../commands/proof-notes.ts";
import { gitList } from "../git.ts";
import { CLAIM_KINDS, type Claim } from "../kinds/all.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import { goesByAnchor } from "../notes.ts";
import type { Tree } from "../tree.ts";
import { readClaims } from "./read-claims.ts";

/** How many later commits are tried as the one that has the edits that a note was written on. */
const MOST_LATER_COMMITS = 4;

/** The anchor stays outdated if this repository lacks its commit. */
export async function reread(entry: Entry, anchor: Anchor, checkout: Checkout): Promise<Anchor> {
  // What these say is not anchored by design, or rests on their files alone.
  const isExempt =
    /^(?:map|page)$/.test(entry.kind) ||
    !goesByAnchor(entry) ||
    isProofNote(entry) ||
    entry.source?.startsWith("collab:");
  if (isExempt || !anchor.commit) return { ...anchor, isOutdated: false };
  const tree = await treeWrittenOn(anchor, checkout);
  if (!tree) return anchor;
  const read = await readClaims({ text: entry.text, files: givenFiles(anchor) }, tree);
  const claims = merged(anchor.claims, read);
  // Of two anchors of one wording, a sync keeps the later.
  const anchored_at = anchor.anchored_at + Number(JSON.stringify(claims) !== JSON.stringify(anchor.claims));
  return { ...anchor, anchored_at, claims, isOutdated: false };
}

/** Stores what `reread` gave, unless the note has been anchored anew meanwhile. Must run in a transaction. */
export function storeReread(store: JobContext["store"], entry: Entry, anchor: Anchor): void {
  const stored = anchorOf(store, entry);
  if (stored?.isOutdated && !anchor.isOutdated && stored.anchored_at <= anchor.anchored_at)
    writeAnchor(store, entry, anchor);
}

export async function rereadAll({ store, giveWay }: JobContext): Promise<void> {
  const sql = `SELECT seq FROM anchors JOIN entries ON seq = entry AND entries.hash = anchors.hash
               WHERE is_outdated AND state = 'active' ORDER BY project, anchors.git_commit`;
  const checkouts = new Map<number, Checkout | undefined>();
  for (const seq of store.column<number>(sql)) {
    await giveWay();
    const entry = entryBySeq(store, seq);
    const anchor = entry && anchorOf(store, entry);
    if (!entry || !anchor?.isOutdated) continue;
    const checkout = checkouts.getOrInsertComputed(entry.project, () => checkoutOfProject(store, entry.project));
    // A note that cannot be read now is tried again when it is recalled.
    const renewed = checkout && (await reread(entry, anchor, checkout).catch(() => undefined));
    if (renewed) store.writeDerived(() => storeReread(store, entry, renewed));
  }
}

/**
 * The commit whose files are those that the anchor hashed. A note is often saved just before its code is committed, and
 * a squash replaces its commit. Failing that, it is the anchor's own commit.
 */
async function treeWrittenOn({ commit, anchored_at, claims }: Anchor, checkout: Checkout): Promise<Tree | undefined> {
  const hashed = claims.flatMap(({ targets }) => targets).filter(({ hash }) => hash !== undefined);
  const matches = async (tree: Tree): Promise<boolean> =>
    (await Promise.all(hashed.map(async ({ path, hash }) => hash === (await tree.hashOf(path))))).every(Boolean);
  const own = await treeAt(checkout, commit);
  if (own && (await matches(own))) return own;
  if (hashed.length === 0) return undefined;
  const start = own?.commit ?? (await commitAt(checkout, anchored_at));
  const paths = hashed.map(({ path }) => path);
  const later =
    (await gitList(checkout, ["rev-list", "--reverse", start ? `${start}..HEAD` : "HEAD", "--", ...paths])) ?? [];
  for (const each of [start, ...later.slice(0, MOST_LATER_COMMITS)]) {
    const tree = await treeAt(checkout, each);
    if (tree && (await matches(tree))) return tree;
  }
  return own;
}

/** The old claims saw the working tree of the day, so one gives way only to a new claim about the very same code. */
function merged(old: Claim[], read: Claim[]): Claim[] {
  const identity = ({ kind, cited, targets }: Claim): string =>
    JSON.stringify([kind, cited, targets.map(({ path, symbol, form }) => [path, symbol, form])]);
  const renewed = new Set(read.map(identity));
  const kept = old.filter((claim) => !renewed.has(identity(claim)) && !wasMisread(claim, read));
  const added = read.filter((claim) => {
    if (claim.kind === "unreadable" || kept.some(({ kind, cited }) => kind === claim.kind && cited === claim.cited))
      return false;
    if (CLAIM_KINDS[claim.kind].source === "options") return old.some((each) => identity(each) === identity(claim));
    // The commit lacks what was then uncommitted, and an old claim checks that already.
    return claim.targets.length > 0 || !kept.some(({ cited }) => lastPart(cited) === lastPart(claim.cited));
  });
  return [...kept, ...added];
}

/** A test's fixture that was taken for a cited file, or a manifest that was taken for the place of a version. */
function wasMisread(claim: Claim, read: Claim[]): boolean {
  if (read.some(({ kind, cited }) => kind === claim.kind && cited === claim.cited)) return false;
  if (claim.kind === "version") return read.some(({ cited, targets }) => cited === claim.version && targets.length > 0);
  const isFixture = (path: string): boolean => path !== claim.cited && weightOfPath(path) < 0.5;
  return claim.kind === "path" && claim.targets.length > 0 && claim.targets.every(({ path }) => isFixture(path));
}
