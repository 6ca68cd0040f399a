import { messageOf } from "../base/errors.ts";
import type { Entry } from "../memory/entry.ts";
import { revisionsOf } from "../memory/revisions.ts";
import type { Checkout } from "../project/checkout.ts";
import type { Store } from "../store/store.ts";
import { type Anchor, type Claim, emptyAnchor, type Target } from "./claims.ts";
import { commitAt, treeAt } from "./history.ts";
import { judge, type Means } from "./judge.ts";
import { movedPath, movedSymbol } from "./moves.ts";
import type { Parser } from "./parsing.ts";
import { citationsOf, claimFile, nameOf, readClaims, type Wording } from "./read-claims.ts";
import { placeAt } from "./sketch.ts";
import { WorkingTree } from "./tree.ts";

export interface Anchored {
  anchor: Anchor;
  /** Why the claims could not be read. The note is then `unchecked`. */
  fault?: string;
}

/** The anchor that a new one replaces. What it cited and is now gone must not just drop out of sight. */
export interface Earlier {
  anchor: Anchor;
  /** Whether someone vouches for the note as it is. What is gone is then doubt rather than a contradiction. */
  isConfirmed: boolean;
}

export function meansFor(anchor: Anchor, tree: WorkingTree, parse: Parser): Means {
  const follow = async (target: Target): Promise<Target | undefined> => {
    if (target.symbol) return movedSymbol(target, anchor, tree, parse);
    const path = await movedPath(target, anchor, tree);
    return path ? { path } : undefined;
  };
  return { parse, follow };
}

/** Reads a note's claims from the working tree. It never throws, since no fault here may cost a save. */
export async function anchorNow(
  wording: Wording,
  checkout: Checkout | undefined,
  parse: Parser,
  earlier?: Earlier,
): Promise<Anchored> {
  if (!checkout) return { anchor: earlier?.anchor ?? emptyAnchor() };
  try {
    const [tree, anchored_at] = [new WorkingTree(checkout), Date.now()];
    const claims = await readClaims(wording, tree, parse);
    const all = earlier ? await withEarlier(claims, wording, earlier, tree, parse) : claims;
    return { anchor: { ...tree.head(), anchored_at, claims: all } };
  } catch (error) {
    return { anchor: earlier?.anchor ?? emptyAnchor(), fault: messageOf(error) };
  }
}

async function withEarlier(
  claims: Claim[],
  wording: Wording,
  { anchor, isConfirmed }: Earlier,
  tree: WorkingTree,
  parse: Parser,
): Promise<Claim[]> {
  const [named, given] = [new Set(citationsOf(wording).map(nameOf)), new Set(wording.files)];
  const isSame = (a: Claim, b: Claim): boolean => a.kind === b.kind && a.cited === b.cited;
  const lost = anchor.claims.filter(
    (old) => (old.kind === "file" ? given : named).has(old.cited) && !claims.some((claim) => isSame(claim, old)),
  );
  const carried: Claim[] = [];
  for (const claim of lost) {
    const { status, movedTo } = await judge(claim, tree, meansFor(anchor, tree, parse));
    if (movedTo) carried.push(await relocated(claim, movedTo, tree, parse));
    else if (!isConfirmed || status === "fresh") carried.push(claim);
    // A map that is confirmed no longer covers a deleted file.
    else if (wording.area === undefined) carried.push({ ...claim, targets: [] });
  }
  return [...claims, ...carried];
}

async function relocated(
  claim: Claim,
  { path, symbol, form }: Target,
  tree: WorkingTree,
  parse: Parser,
): Promise<Claim> {
  if (claim.kind === "file") return claimFile(tree, parse, path);
  // A version is read from the moved manifest by the text itself, so one that is left over no longer agrees.
  if (claim.kind === "version") return { ...claim, targets: [] };
  const target = symbol ? { path, hash: await tree.hashOf(path), symbol, form } : await placeAt(tree, path);
  return { ...claim, targets: [target] };
}

/** Anchors a note that has no record of its claims at the commit that it names, or else at the one of its date. */
export async function anchorInHistory(store: Store, entry: Entry, checkout: Checkout, parse: Parser): Promise<Anchor> {
  const revisions = revisionsOf(store, entry);
  const first = revisions.findIndex(({ content }) => content.text === entry.text);
  const anchored_at = first > 0 ? (revisions[first]?.created_at ?? entry.updated_at) : entry.created_at;
  const named = first > 0 ? undefined : await treeAt(checkout, entry.git_commit);
  const dated = named || anchored_at > Date.now() ? undefined : await commitAt(checkout, anchored_at);
  const tree = named ?? (await treeAt(checkout, dated));
  const claims = tree ? await readClaims(entry, tree, parse) : [];
  return { branch: named ? entry.branch : null, commit: tree?.commit ?? null, anchored_at, claims };
}
