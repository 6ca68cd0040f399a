// Hooks load every kind of claim. So a kind is handed zod, and imports a parser only inside the function that needs it.
import type { ZodString, ZodType, z } from "zod";
import type { AnchorContext, FindMoved, Mention, Note } from "../anchor-context.ts";
import type { BaseClaim, Target } from "../claim.ts";
import type { Tree } from "../tree.ts";
import type { Finding } from "../verdict.ts";

/** Everything that differs between kinds of claim. `Found` is what `find` passes on to `anchor`. */
export interface ClaimKind<Own extends BaseClaim, Found extends Mention = Mention> extends ClaimChecks<Own> {
  /** Whether its claims come from the note's text, or from options such as `--file`. A map has only the latter. */
  source: "text" | "options";
  /** Anchoring one may read much of the project, so it is skipped once a save has run out of time. */
  isSlow?: boolean;
  /** Validates its own fields in a claim from outside. A field that is not listed here is dropped. */
  schema(parts: SchemaParts): { [Field in Exclude<keyof Own, keyof BaseClaim>]: ZodType<Own[Field]> };
  /** What the note may be claiming, judged by its words alone. */
  find(note: Note): Found[];
  /** Ties a mention to the code. Gives nothing if it is not true of the tree, since only true claims are recorded. */
  anchor(mention: Found, context: AnchorContext): Promise<Own | undefined>;
  /** The claim without what must not leave this machine in an export, a shared note or a sync. */
  publish(claim: Own): Own;
}

/** What is done with a claim once it is recorded. */
export interface ClaimChecks<Own extends BaseClaim> {
  /**
   * Whether the claim holds in the tree. Without `findMoved` this is the quick check, which hooks run: it may stat and
   * read the targets, but not parse source or run git, and it sets `isProvisional` if the full check could say more.
   */
  judge(claim: Own, tree: Tree, findMoved?: FindMoved): Promise<Finding>;
  /** Names what is checked, such as "backoff in src/retry.ts". */
  describe(claim: Own): string;
  /** Tells the writer of a note that the claim cannot be checked, and what to do. */
  warning?(claim: Own): string | undefined;
  /** True if the note's other claims make this one needless, so that it is not recorded. */
  isRedundant?(claim: Own, others: BaseClaim[]): boolean;
  /** The claim as it is recorded, given that the note's other claims may watch what it is really about. */
  narrowed?(claim: Own, context: AnchorContext): Promise<Own>;
  /** Further claims that one brings with it. They have the same `cited`. */
  implied?(claim: Own, context: AnchorContext): Promise<Own[]>;
  /** True if the description of another claim covers this one, so that a save does not list it. */
  isImplied?(claim: Own, others: BaseClaim[]): boolean;
  /** The claim at the place that its target moved to, for `confirm` and `revise`. */
  relocate?(claim: Own, movedTo: Target, tree: Tree): Promise<Own>;
  /** The code that the note is about: it is recalled with those files, and diffed. By default, all its targets. */
  citedCode?(claim: Own): Target[];
  /** For a claim that a new file can break: the folders whose change ends a cached verdict, as its targets' does. */
  watchedFolders?(claim: Own): string[];
  /** Cuts a file down to what the claim is about, as it was anchored or as it is now. By default that is all of it. */
  excerpt?(claim: Own, file: Excerpt, when: "then" | "now"): Promise<Excerpt>;
}

export interface SchemaParts {
  /** Not all of zod, since the bundler could then drop none of it, and every command would load a megabyte more. */
  z: Pick<typeof z, "array" | "boolean" | "enum" | "int" | "object" | "string">;
  /** A string of bounded length. */
  text: ZodString;
}

export interface Excerpt {
  target: Target;
  /** Empty if the target is not there. */
  text: string;
  firstLine: number;
}
