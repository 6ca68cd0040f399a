import { diff3Merge } from "node-diff3";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { printable } from "../../base/text.ts";
import type { Store } from "../db/store.ts";
import type { Content, Entry } from "./entry.ts";
import { withRevision } from "./lookup.ts";
import { revisionOf, revisionsOf } from "./revisions.ts";

/**
 * Edits are merged by sentence, as a merge by word could say what neither edit meant. Splitting keeps the separators.
 */
const SENTENCE_BREAK = /(\n+|(?<=[.!?;]) +|(?<=[。！？]))/;
/** The time that diff3 takes grows with the cube of a repetitive text's length, so a wider change is not merged. */
const MAX_MERGED_PIECES = 900;
const SINGLE_VALUES = ["kind", "topic", "importance", "pinned"] as const;

/** An edit was based on an earlier revision, and cannot be merged with what was changed since. */
export class EditConflict extends UserError {
  constructor(
    readonly advice: string,
    readonly presentText: string,
  ) {
    super(`${advice}\n${printable(presentText)}`);
  }
}

export interface Rebased {
  change: Partial<Content>;
  /** Whether someone else had changed the text since that revision. */
  wasReworded: boolean;
}

/** Turns a change made to revision `number` into one that keeps what others have changed since, or throws. */
export function rebase(store: Store, entry: Entry, number: number, change: Partial<Content>): Rebased {
  if (number === revisionOf(store, entry)) return { change, wasReworded: false };
  if (entry.shared) throw conflict(store, entry, "was changed in its file since you read it");
  const revisions = revisionsOf(store, entry);
  const base = revisions.find((revision) => revision.number === number)?.content;
  if (!base) throw conflict(store, entry, `has no revision ${number}`);
  // Sync renumbers the revisions when it merges two machines' edits, so the number may now mean another revision.
  if (revisions.some((revision) => revision.number > number && revision.parents.length > 1)) {
    throw conflict(store, entry, `was also edited on another machine since revision ${number}`);
  }

  const rebased = { ...change };
  for (const field of SINGLE_VALUES) {
    if (change[field] === undefined || change[field] === entry[field] || base[field] === entry[field]) continue;
    if (change[field] !== base[field]) throw conflict(store, entry, `got another ${field} after revision ${number}`);
    delete rebased[field];
  }
  if (change.tags) rebased.tags = mergeTags(base.tags, change.tags, entry.tags);
  if (change.text !== undefined) {
    rebased.text = mergeTexts(base.text, change.text, entry.text);
    if (!rebased.text) throw conflict(store, entry, `was reworded in the same place after revision ${number}`);
  }
  return { change: rebased, wasReworded: base.text !== entry.text };
}

/** Throws if the text changed after revision `number`, since the caller has then not read the present text. */
export function refuseReworded(store: Store, entry: Entry, number: number): void {
  if (rebase(store, entry, number, {}).wasReworded)
    throw conflict(store, entry, `was reworded after revision ${number}`);
}

/** Undefined if both sides changed the same sentence. */
export function mergeTexts(base: string, mine: string, theirs: string): string | undefined {
  if (theirs === base || theirs === mine) return mine;
  if (mine === base) return theirs;
  const original = piecesOf(base);
  const sides = [piecesOf(mine), original, piecesOf(theirs)];
  const shortest = Math.min(...sides.map(({ length }) => length));
  const isCommon = (index: number): boolean => sides.every((side) => side.at(index) === original.at(index));
  let start = 0;
  while (start < shortest && isCommon(start)) start++;
  let end = 0;
  while (start + end < shortest && isCommon(-1 - end)) end++;
  // Keep the empty piece that `piecesOf` put after the last differing sentence within the merged range.
  end = Math.max(end - 1, 0);

  const [left = [], middle = [], right = []] = sides.map((side) => side.slice(start, side.length - end));
  if (Math.max(left.length, middle.length, right.length) > MAX_MERGED_PIECES) return undefined;
  const regions = diff3Merge(left, middle, right);
  if (regions.some((region) => region.conflict)) return undefined;
  const merged = regions.flatMap((region) => region.ok ?? []);
  return [...original.slice(0, start), ...merged, ...original.slice(original.length - end)].join("").trim();
}

/**
 * diff3 treats adjacent edits as a conflict. An empty piece after each sentence separates an edit of it from a sentence
 * added after it.
 */
function piecesOf(text: string): string[] {
  return text.split(SENTENCE_BREAK).flatMap((piece, index) => (index % 2 === 0 ? [piece, ""] : piece));
}

function mergeTags(base: string[], mine: string[], theirs: string[]): string[] {
  const kept = theirs.filter((tag) => mine.includes(tag) || !base.includes(tag));
  return [...new Set([...kept, ...mine.filter((tag) => !base.includes(tag))])];
}

function conflict(store: Store, entry: Entry, what: string): EditConflict {
  const { revision, text } = withRevision(store, entry);
  const advice =
    `Nothing was changed: ${shortId(entry.id)} ${what}. ` +
    `If your change still applies, make it to revision ${revision}, which says:`;
  return new EditConflict(advice, text);
}
