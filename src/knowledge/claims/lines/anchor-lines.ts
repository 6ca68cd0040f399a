// Ties a sentence to lines, as far as the note's other claims have not accounted for it.

import { languageOf } from "../../code/parse/languages.ts";
import type { AnchorContext } from "../anchor-context.ts";
import { lastPart } from "../claim.ts";
import { constantsUsedBy } from "../lookup/constants.ts";
import { definitionAt } from "../lookup/definitions.ts";
import { type AssertedTerm, type Assertion, textOf } from "./assertions.ts";
import { trustIn } from "./candidates.ts";
import { disagrees, hasOtherSwitch, SWITCH } from "./disagrees.ts";
import { type LinesClaim, type LinesMention, untied } from "./evidence.ts";
import { type FoundLines, findLines, type LineSearch, type Scope } from "./find-lines.ts";
import { evidenceOf } from "./record.ts";
import { claimsOf, describesFile, isAccountedFor, type NamedScope, pathIn, scopesOf } from "./scopes.ts";
import { spellingsOf } from "./term.ts";

const LEAST_NEW_WORDS = 2;
const HYPHENATED = /^[a-z]+(?:[-/][a-z]+)+$/;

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
  if (
    !pivot &&
    scopes.length > 0 &&
    scopes.every(({ symbol, value }) => hasOtherSwitch(`${symbol} = ${value}`, assertion))
  )
    return untied(cited);
  // A sentence that only places something, or gives a version, is borne out by that claim.
  const isOpen = scopes.length === 0 || scopes.some((scope) => scope.isOpen);
  if (!pivot && (!isOpen || claimsOf(assertion, context).some(({ kind }) => kind === "version")))
    return doubtAbout(cited, assertion, context);
  const terms = assertion.terms.filter((term) => !context.places.get(pathIn(term))?.length);
  const search = { tree, assertion: { ...assertion, terms }, scopes, suggest: note.suggest };
  let found = (pivot && (await inConstant(pivot, search, scopes))) ?? (await findLines({ ...search, pivot }));
  // `store.flush` may be written `flush` where it is defined, and `cache.ttl` is a key under another.
  const last = pivot?.isRequired && pivot.type === "name" && /^\w+(?:(?:\.|::)\w+)+$/.test(pivot.text);
  if (!found && pivot && last) found = await findLines({ ...search, ...unqualified(search.assertion, pivot) });
  if (!found) return pivot ? (pivot.isRequired ? untied(cited) : undefined) : doubtAbout(cited, assertion, context);
  const { path } = found.file;
  // A test may use a name for any purpose, so it bears out only a sentence about tests.
  if (!found.isPlaced && trustIn(path, textOf(assertion)) < 0.5)
    return pivot?.isRequired ? untied(cited) : doubtAbout(cited, assertion, context);
  const evidence = evidenceOf(found, assertion);
  if (disagrees(found, evidence, assertion)) return untied(cited);
  // Lines that have the name of a symbol, task or package, and little else of the sentence, show no more than its own claim does.
  const isNew = (term: AssertedTerm, index: number): boolean =>
    Boolean(found.passage.hits[index]) && !isAccountedFor(term, context);
  if (!pivot && claimsOf(assertion, context).length > 0 && terms.filter(isNew).length < LEAST_NEW_WORDS)
    return doubtAbout(cited, assertion, context);
  // A word such as "non-empty" is somewhere in any project, and says little unless the sentence is there with it.
  const hasBetter = tied.has(assertion) || claimsOf(assertion, context).length > 0;
  if (pivot && !pivot.isRequired && evidence.isLoose && (hasBetter || HYPHENATED.test(pivot.text))) return undefined;
  // Where a function's own claim watches it, a few of the sentence's words in it add nothing.
  if (!pivot && scopes.some(({ isWatched }) => isWatched) && evidence.isLoose) return undefined;
  tied.add(assertion);
  return { kind: "lines", cited, targets: [{ path, hash: await tree.hashOf(path) }], ...evidence };
}

/** That a file or a name exists does not show what it does, nor that something is not so. */
function doubtAbout(cited: string, assertion: Assertion, context: AnchorContext): LinesClaim | undefined {
  const isWatched = context.claims.some(
    (claim) =>
      "isAbsent" in claim ||
      claim.kind === "file" ||
      ("watches" in claim && /^(?:logic|members)$/.test(`${claim.watches}`)),
  );
  const setsSwitch = SWITCH.test(textOf(assertion));
  const saysMore = assertion.isNegative || assertion.isExclusive || setsSwitch || describesFile(assertion, context);
  return saysMore && !isWatched ? untied(cited) : undefined;
}

/** The constant that a named function takes the number from, however far from the function it is. */
async function inConstant(
  pivot: AssertedTerm,
  search: LineSearch,
  scopes: NamedScope[],
): Promise<FoundLines | undefined> {
  const { tree, assertion } = search;
  for (const scope of scopes.filter(({ isWatched }) => isWatched && pivot.type === "number")) {
    const constants = await constantsUsedBy(tree, scope);
    const [only, another] = constants.filter(
      ({ value }) => value && spellingsOf(pivot).includes(value.replaceAll("_", "")),
    );
    const definition = only && !another && (await definitionAt(tree, only));
    if (!definition) continue;
    const name: AssertedTerm = { text: lastPart(definition.symbol), type: "name", word: pivot.word };
    const range: Scope["range"] = [definition.startLine - 1, definition.endLine - 1];
    return findLines({
      tree,
      pivot,
      assertion: { ...assertion, terms: [pivot, name] },
      scopes: [{ path: only.path, range }],
    });
  }
  return undefined;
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
