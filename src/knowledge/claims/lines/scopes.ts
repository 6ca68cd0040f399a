// What a sentence points at, going by the claims that its note has made already.
import { languageOf } from "../../code/parse/languages.ts";
import type { AnchorContext } from "../anchor-context.ts";
import { describes } from "../citations/saying.ts";
import { type BaseClaim, lastPart } from "../claim.ts";
import { definitionAt, extentOf, isShort } from "../lookup/definitions.ts";
import { isProseFile } from "../lookup/source-lines.ts";
import { filesUnder } from "../tree.ts";
import type { AssertedTerm, Assertion } from "./assertions.ts";
import { isEvidence } from "./candidates.ts";
import { isLines } from "./evidence.ts";
import type { Scope } from "./find-lines.ts";

const MOST_FILES_OF_FOLDER = 60;

export interface NamedScope extends Scope {
  symbol?: string;
  value?: string;
  /** The sentence says more of it than that it exists, so its plain words are looked for there. */
  isOpen?: boolean;
  /** Its own claim watches all of its logic. */
  isWatched?: boolean;
}

export function pathIn({ word }: Pick<AssertedTerm, "word">): string {
  return word.replace(/^(?:\.\/)+|^@|\/$|(?::|#).*$/g, "");
}

/** Whether another claim checks this term already. */
export function isAccountedFor(term: AssertedTerm, { claims, places }: AnchorContext): boolean {
  if (places.get(pathIn(term))?.length) return true;
  return claims.some((claim) => {
    if (isLines(claim)) return claim.terms.some(({ text, print }) => text === term.text && print !== undefined);
    const parts = claim.cited.toLowerCase().split(/[ .]/);
    const spelled = term.text.replace(/::|#|->/g, ".").toLowerCase();
    if (claim.kind === "version" && term.type === "number") return claim.cited.endsWith(` ${term.text}`);
    if (term.type === "word") return claim.kind !== "path" && parts.includes(term.word.toLowerCase());
    return (
      claim.cited.toLowerCase().split(" ").includes(spelled) ||
      parts.includes(lastPart(spelled)) ||
      spelled === parts.join("@")
    );
  });
}

/** The claims about the symbols, packages and tasks that the sentence names. */
export function claimsOf({ terms }: Assertion, context: AnchorContext): BaseClaim[] {
  const accounts = (claim: BaseClaim): boolean =>
    terms.some((term) => isAccountedFor(term, { ...context, claims: [claim], places: new Map() }));
  return context.claims.filter((claim) => /^(?:symbol|version|dependency|task)$/.test(claim.kind) && accounts(claim));
}

/** Whether the sentence says what a file does, as in "the parser in a.ts rejects tabs". */
export function describesFile({ words }: Assertion, { places, tree }: AnchorContext): boolean {
  return words.some(({ text }, index) => {
    const isFile = places.get(pathIn({ word: text }))?.some((path) => !tree.isFolder(path) && !isProseFile(path));
    return isFile && describes(words, index);
  });
}

/** The symbols and tasks that the sentence names, or else its files and folders. */
export async function scopesOf(assertion: Assertion, context: AnchorContext): Promise<NamedScope[]> {
  const { tree, places, note } = context;
  const scopes: NamedScope[] = [];
  for (const claim of claimsOf(assertion, context)) {
    if (claim.kind === "task") scopes.push(...claim.targets.map(({ path }) => ({ path, isOpen: true })));
    if (!("watches" in claim)) continue;
    for (const target of claim.targets) {
      const found = await definitionAt(tree, target);
      const watching = {
        isOpen: claim.watches === "members" || (claim.watches === "logic" && found && !isShort(found)),
        isWatched: claim.watches === "logic",
      };
      const [first, last] = found ? extentOf(found) : [];
      if (first && last) scopes.push({ ...target, range: [first - 1, last - 1], ...watching });
    }
  }
  if (scopes.length > 0) return scopes;
  const isDescribed = describesFile(assertion, context);
  for (const path of [...assertion.terms.flatMap((term) => places.get(pathIn(term)) ?? []), ...(note.files ?? [])]) {
    const inside = tree.isFolder(path) ? filesUnder(await tree.files(), path).filter(isEvidence) : [path];
    const isOpen = !tree.isFolder(path) && !isProseFile(path) && (isDescribed || !languageOf(path));
    scopes.push(...inside.slice(0, MOST_FILES_OF_FOLDER).map((each) => ({ path: each, isOpen })));
  }
  return scopes;
}
