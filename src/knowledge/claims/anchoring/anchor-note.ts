import { messageOf } from "../../../base/errors.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { type Anchor, anchorOf, type Claim, type Target } from "../anchors.ts";
import { judge } from "../judge.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import { placeAt } from "../lookup/sketch.ts";
import { WorkingTree } from "../tree.ts";
import { follower } from "./moves.ts";
import { citationsOf, claimFile, nameOf, readClaims, type Wording } from "./read-claims.ts";

export interface Anchored {
  anchor: Anchor;
  /** Why the claims could not be read. The note then keeps its earlier ones, or is `unchecked`. */
  fault?: string;
}

/** The anchor that a new one replaces. What it cited and is now gone must not just drop out of sight. */
export interface Earlier {
  anchor: Anchor;
  /** Someone vouches for the note as it is, so what is gone is no longer held against it. */
  isConfirmed?: boolean;
}

/** Reads a note's claims from the working tree. It never throws, since no fault here may cost a save. */
export async function anchorNow(
  wording: Wording,
  checkout: Checkout | undefined,
  earlier?: Earlier,
): Promise<Anchored> {
  const anchored_at = Date.now();
  const fallback = earlier?.anchor ?? { branch: null, commit: null, anchored_at, claims: [] };
  if (!checkout) return { anchor: fallback };
  try {
    const tree = new WorkingTree(checkout);
    const claims = await readClaims(wording, tree);
    const carried = earlier ? await carriedOver(earlier, claims, wording, tree) : [];
    return { anchor: { ...tree.head(), anchored_at, claims: [...claims, ...carried] } };
  } catch (error) {
    return { anchor: fallback, fault: messageOf(error) };
  }
}

/** The earlier claims that the text still makes, and that could not be read anew. */
async function carriedOver(
  { anchor, isConfirmed }: Earlier,
  claims: Claim[],
  wording: Wording,
  tree: WorkingTree,
): Promise<Claim[]> {
  const named = new Set(citationsOf(wording).map(nameOf));
  const given = new Set(wording.files);
  const isSame = (a: Claim, b: Claim): boolean => a.kind === b.kind && a.cited === b.cited;
  const lost = anchor.claims.filter(
    (old) => (old.kind === "file" ? given : named).has(old.cited) && !claims.some((claim) => isSame(claim, old)),
  );
  const carried: Claim[] = [];
  for (const claim of lost) {
    const { status, movedTo } = await judge(claim, tree, follower(anchor, tree));
    // A version that agrees with a moved manifest was read anew.
    if (movedTo && claim.kind !== "version") carried.push(await relocated(claim, movedTo, tree));
    else if (!isConfirmed || status === "fresh") carried.push(claim);
  }
  return carried;
}

async function relocated(claim: Claim, { path, symbol, form }: Target, tree: WorkingTree): Promise<Claim> {
  if (claim.kind === "file") return claimFile(tree, path);
  const target = symbol ? { path, hash: await tree.hashOf(path), symbol, form } : await placeAt(tree, path);
  return { ...claim, targets: [target] };
}

/** A note's anchor. One with no record of its claims is read at the commit that it names, or at the one of its date. */
export async function anchorFor(store: Store, entry: Entry, checkout: Checkout): Promise<Anchor> {
  const recorded = anchorOf(store, entry);
  if (recorded) return recorded;
  const revisions = revisionsOf(store, entry);
  const first = revisions.findIndex(({ content }) => content.text === entry.text);
  const anchored_at = first > 0 ? (revisions[first]?.created_at ?? entry.updated_at) : entry.created_at;
  const named = first > 0 ? undefined : await treeAt(checkout, entry.git_commit);
  const dated = named || anchored_at > Date.now() ? undefined : await commitAt(checkout, anchored_at);
  const tree = named ?? (await treeAt(checkout, dated));
  const claims = tree ? await readClaims({ text: entry.text }, tree) : [];
  return { branch: named ? entry.branch : null, commit: tree?.commit ?? null, anchored_at, claims };
}
