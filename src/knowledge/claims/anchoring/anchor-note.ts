import { messageOf } from "../../../base/errors.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { type Anchor, anchorOf, givenFiles } from "../anchors.ts";
import { lastPart, type Wording } from "../claim.ts";
import { judge } from "../judge.ts";
import { CLAIM_KINDS, type Claim, hasBecomeReadable, kindOf } from "../kinds/all.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import { WorkingTree } from "../tree.ts";
import { keepUncommitted } from "./excerpts.ts";
import { moveFinder } from "./moves.ts";
import { namesMentioned, readClaims } from "./read-claims.ts";
import { reread } from "./reread.ts";

export interface Anchored {
  anchor: Anchor;
  /** Why the claims could not be read. The note then keeps its earlier ones, or is `unchecked`. */
  error?: string;
}

/** The anchor that a new one replaces. A claim of it that has failed still counts while the note still makes it. */
export interface EarlierAnchor {
  anchor: Anchor;
  /** Someone confirms the note as it is, so its failed claims are dropped. */
  isConfirmed?: boolean;
}

/** Reads a note's claims from the working tree. It never throws, since an error here must not fail a save. */
export async function anchorNow(
  wording: Wording,
  checkout: Checkout | undefined,
  earlier?: EarlierAnchor,
): Promise<Anchored> {
  const anchored_at = Date.now();
  const fallback = earlier?.anchor ?? { branch: null, commit: null, anchored_at, claims: [] };
  if (!checkout) return { anchor: fallback };
  try {
    const tree = new WorkingTree(checkout);
    const claims = await readClaims(wording, tree);
    await keepUncommitted(claims, tree);
    const carried = earlier ? await carriedOver(earlier, claims, wording, tree) : [];
    return { anchor: { ...tree.head(), anchored_at, claims: [...claims, ...carried], isOutdated: false } };
  } catch (error) {
    return { anchor: fallback, error: messageOf(error) };
  }
}

/** The earlier claims that the wording still makes, and that are not among the new `claims`. */
async function carriedOver(
  { anchor, isConfirmed }: EarlierAnchor,
  claims: Claim[],
  wording: Wording,
  tree: WorkingTree,
): Promise<Claim[]> {
  const mentioned = { text: namesMentioned(wording, "text"), options: namesMentioned(wording, "options") };
  const carried: Claim[] = [];
  for (const old of anchor.claims) {
    if (old.kind === "unreadable") {
      // The new claims replace a malformed one. Only a newer version can renew or drop one of an unknown kind.
      if (!old.malformedAt) carried.push(old);
      continue;
    }
    // A value that is no longer found has a claim with no target, which must not hide that it has changed.
    const renewed = claims.find(({ kind, cited }) => kind === old.kind && cited === old.cited);
    const isRenewed = renewed && (renewed.kind !== "lines" || renewed.targets.length > 0);
    if (
      isRenewed ||
      (old.targets.length === 0 && (renewed || old.kind === "lines")) ||
      !mentioned[CLAIM_KINDS[old.kind].source].has(old.cited)
    )
      continue;
    const { status, movedTo } = await judge(old, tree, moveFinder(anchor, tree));
    const isRenamed = movedTo?.symbol && lastPart(movedTo.symbol) !== lastPart(old.targets[0]?.symbol ?? "");
    const relocated = movedTo && !isRenamed ? await kindOf(old).relocate?.(old, movedTo, tree) : undefined;
    if (relocated || !isConfirmed || status === "fresh") carried.push(relocated ?? old);
  }
  return carried;
}

/**
 * A note's anchor, for the full check. A note that has none stored, such as an imported one, is anchored at the commit
 * that it names, or else at the commit of its date.
 */
export async function anchorFor(store: Store, entry: Entry, checkout: Checkout): Promise<Anchor> {
  const stored = anchorOf(store, entry);
  if (stored?.claims.some(hasBecomeReadable)) return (await import("./portable.ts")).revalidated(stored);
  if (stored) return stored.isOutdated ? reread(entry, stored, checkout) : stored;
  const revisions = revisionsOf(store, entry);
  const first = revisions.findIndex(({ content }) => content.text === entry.text);
  const anchored_at = first > 0 ? (revisions[first]?.created_at ?? entry.updated_at) : entry.created_at;
  const named = first > 0 ? undefined : await treeAt(checkout, entry.git_commit);
  const dated = named || anchored_at > Date.now() ? undefined : await commitAt(checkout, anchored_at);
  const tree = named ?? (await treeAt(checkout, dated));
  const claims = tree ? await readClaims({ text: entry.text }, tree) : [];
  return { branch: named ? entry.branch : null, commit: tree?.commit ?? null, anchored_at, claims, isOutdated: false };
}

/**
 * The anchor of a shared note whose text was edited by hand. It keeps the claims that the text still makes, and any
 * that cannot be read. What the text newly cites gets a claim with no target, which is `unchecked` until confirmed.
 */
export function afterHandEdit(anchor: Anchor, text: string): Anchor {
  const isMap = anchor.claims.some(({ kind }) => kind === "area");
  if (isMap) return anchor;
  const wording = { text, files: givenFiles(anchor) };
  const names = namesMentioned(wording, "text");
  const kept = anchor.claims.filter(
    ({ kind, cited }) => kind === "unreadable" || CLAIM_KINDS[kind].source === "options" || names.has(cited),
  );
  const added = namesMentioned(wording, "text", true).difference(new Set(kept.map(({ cited }) => cited)));
  return { ...anchor, claims: [...kept, ...[...added].map((cited): Claim => ({ kind: "path", cited, targets: [] }))] };
}
