// What a kind of claim is given when it is anchored and judged.
import type { Citation } from "./citations/types.ts";
import type { BaseClaim, Target, Wording } from "./claim.ts";
import type { Tree } from "./tree.ts";

export interface Note extends Wording {
  /** The paths, symbols and versions in its text. */
  citations: Citation[];
}

/** Something in a note that may become a claim. */
export interface Mention {
  /** The same as the claim's, which is how an edited note is known to make the claim still. */
  cited: string;
  /** It may be plain prose, so nothing is amiss if it makes no claim. */
  isOptional?: boolean;
}

export interface AnchorContext {
  tree: Tree;
  note: Note;
  /** The files or folders that each path in the text may mean. */
  places: Map<string, string[]>;
  /** The note's claims that are anchored already. */
  claims: BaseClaim[];
}

export interface FindMoved {
  /** Searches the project for where a missing target has gone. */
  (target: Target): Promise<Target | undefined>;
  /** The commit that the note was anchored at. Whatever is in it already is a copy, and not a move. */
  treeThen?(): Promise<Tree | undefined>;
}
