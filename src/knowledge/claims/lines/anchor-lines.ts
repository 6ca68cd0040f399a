// Ties a sentence to lines, as far as the note's other claims have not accounted for it.
import { languageOf } from "../../code/parse/languages.ts";
import { lastPart } from "../claim.ts";
import type { AnchorContext } from "../kinds/kind.ts";
import { definitionsIn } from "../lookup/definitions.ts";
import { filesUnder } from "../tree.ts";
import type { AssertedTerm, Assertion } from "./assertions.ts";
import { isEvidence } from "./candidates.ts";
import { isLines, type LinesClaim, type LinesMention, untied } from "./evidence.ts";
import { findLines, type Scope } from "./find-lines.ts";
import { evidenceOf } from "./record.ts";
import { isProseFile } from "./source-lines.ts";

const MOST_FILES_OF_FOLDER = 60;

/** The sentences that have lines already. */
const tied = new WeakSet<Assertion>();

export async function anchorLines(
  { cited, assertion, pivot }: LinesMention,
  context: AnchorContext,
): Promise<LinesClaim | undefined> {
  const { tree, note } = context;
  if (pivot ? isAccountedFor(pivot, context) : tied.has(assertion)) return undefined;
  // A source file that is not here is planned, or is another project's, so a namesake here is not what is meant.
  const isForeign = note.citations.some(
    (each) =>
      each.kind === "path" &&
      each.path.includes("/") &&
      languageOf(each.path) &&
      !context.places.get(each.path)?.length &&
      assertion.words.some(({ text }) => text === each.text),
  );
  if (isForeign) return pivot?.isRequired ? untied(cited) : undefined;
  const scopes = await scopesOf(assertion, context);
  // A sentence that names a function or a file is about that, and its plain words need no place of their own.
  const isOpen = scopes.length === 0 || scopes.some((scope) => scope.isOpen);
  if (!pivot && !isOpen) return doubtAbout(cited, assertion, context);
  const terms = assertion.terms.filter((term) => !context.places.get(pathIn(term))?.length);
  const search = { tree, assertion: { ...assertion, terms }, scopes, suggest: note.suggest };
  let found = await findLines({ ...search, pivot });
  // `store.flush` may be written `flush` where it is defined, and `cache.ttl` is a key under another.
  const last = pivot?.isRequired && pivot.type === "name" && /^\w+(?:(?:\.|::)\w+)+$/.test(pivot.text);
  if (!found && pivot && last) found = await findLines({ ...search, ...unqualified(search.assertion, pivot) });
  if (!found) return pivot ? (pivot.isRequired ? untied(cited) : undefined) : doubtAbout(cited, assertion, context);
  tied.add(assertion);
  const { path } = found.file;
  return { kind: "lines", cited, targets: [{ path, hash: await tree.hashOf(path) }], ...evidenceOf(found, assertion) };
}

/** That a file or a name exists does not show that something is not so. */
function doubtAbout(cited: string, { isNegative }: Assertion, { claims }: AnchorContext): LinesClaim | undefined {
  const isWatched = claims.some(
    (claim) => "isAbsent" in claim || claim.kind === "file" || ("watches" in claim && claim.watches !== "existence"),
  );
  return isNegative && !isWatched ? untied(cited) : undefined;
}

function unqualified(
  assertion: Assertion,
  { text, word }: AssertedTerm,
): { assertion: Assertion; pivot: AssertedTerm } {
  const parts = text.split(/\.|::/);
  const pivot: AssertedTerm = { text: parts.pop() ?? "", type: "name", word, isRequired: true };
  const owners = parts.map((part): AssertedTerm => ({ text: part.toLowerCase(), type: "word", word }));
  const terms = [pivot, ...owners, ...assertion.terms.filter((term) => term.text !== text)];
  return { assertion: { ...assertion, terms }, pivot };
}

function pathIn({ word }: AssertedTerm): string {
  return word.replace(/^(?:\.\/)+|^@|\/$|(?::|#).*$/g, "");
}

/** Whether another claim checks this term already. */
function isAccountedFor(term: AssertedTerm, { claims, places }: AnchorContext): boolean {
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

/** Where the sentence points. A scope is open if the claim that it comes from does not watch what is in it. */
async function scopesOf({ terms }: Assertion, context: AnchorContext): Promise<(Scope & { isOpen?: boolean })[]> {
  const { tree, claims, places, note } = context;
  const scopes: (Scope & { isOpen?: boolean })[] = [];
  for (const claim of claims.filter(({ kind }) => kind === "symbol")) {
    if (!terms.some((term) => isAccountedFor(term, { ...context, claims: [claim], places: new Map() }))) continue;
    for (const { path, symbol = "" } of claim.targets) {
      const found = (await definitionsIn(tree, path, lastPart(symbol))).definitions.find(
        (each) => each.symbol === symbol,
      );
      const isOpen = "watches" in claim && claim.watches === "members";
      if (found) scopes.push({ path, range: [found.startLine - 1, found.endLine - 1], isOpen });
    }
  }
  for (const { kind, cited, targets } of claims) {
    if (kind !== "task" || !terms.some(({ word }) => cited.split(" ").includes(word))) continue;
    scopes.push(...targets.map(({ path }) => ({ path, isOpen: true })));
  }
  if (scopes.length > 0) return scopes;
  for (const path of [...terms.flatMap((term) => places.get(pathIn(term)) ?? []), ...(note.files ?? [])]) {
    const inside = tree.isFolder(path) ? filesUnder(await tree.files(), path).filter(isEvidence) : [path];
    scopes.push(
      ...inside
        .slice(0, MOST_FILES_OF_FOLDER)
        .map((each) => ({ path: each, isOpen: each === path && !languageOf(path) && !isProseFile(path) })),
    );
  }
  return scopes;
}
