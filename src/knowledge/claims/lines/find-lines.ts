// Finds the lines that bear a sentence out. A weak match is worse than none, since it would vouch for the note.
import { languageOf } from "../../code/parse/languages.ts";
import type { Tree } from "../tree.ts";
import { type AssertedTerm, type Assertion, textOf } from "./assertions.ts";
import { type Candidate, isEvidence, likelyFiles, readCandidates, trustIn } from "./candidates.ts";
import { type Passage, type Probe, passagesIn, pathWords } from "./passage.ts";
import { isDistinctive, matcherOf } from "./term.ts";

const MOST = { scoredFiles: 30, searchedFiles: 200 };
const WEIGHT = { distinctive: 6, literal: 4, leastWord: 0.7, mostWord: 4.5, unknownWord: 2.5, inFewFiles: 2 };
/** The share of the sentence's weight that must be found, and for words alone, how many of them must be in code. */
const ENOUGH = {
  withLiteral: 0.42,
  inNamedPlace: 0.3,
  wordsAlone: 0.5,
  wordsInCode: 3,
};

/** A file that the note names, or the lines of a symbol in it, by index. */
export interface Scope {
  path: string;
  range?: [number, number];
}

export interface FoundLines {
  file: Candidate;
  passage: Passage;
  probes: Probe[];
  /** The share of the sentence's weight that the passage has. */
  coverage: number;
  /** It is where the sentence points. */
  isPlaced: boolean;
}

export interface LineSearch {
  tree: Tree;
  assertion: Assertion;
  /** The literal that the lines must have. Without one, they are found by words alone. */
  pivot?: AssertedTerm;
  scopes: Scope[];
  /** The files that the index ranks first for a text. */
  suggest?(text: string): string[];
}

/** Looks where the note points, and then in the whole project. Only a required literal is looked for beyond where it points. */
export async function findLines(search: LineSearch): Promise<FoundLines | undefined> {
  const { tree, assertion, pivot, scopes, suggest } = search;
  const within = async (paths: string[], own: Scope[] = []): Promise<FoundLines | undefined> => {
    const files = await readCandidates(tree, paths);
    const probes = weigh(assertion.terms, files);
    const at = pivot && assertion.terms.indexOf(pivot);
    const best = bestPassages(files, probes, at, textOf(assertion), own).find(Boolean);
    if (!best) return undefined;
    const found = {
      ...best,
      probes,
      isPlaced: own.length > 0,
      coverage: best.passage.score / probes.reduce((sum, each) => sum + each.weight, 0),
    };
    return isConvincing(found, assertion.terms, at, own.length > 0) ? found : undefined;
  };
  const pointedAt = scopes.length > 0 ? await within([...new Set(scopes.map(({ path }) => path))], scopes) : undefined;
  if (pointedAt || (scopes.length > 0 && !pivot?.isRequired)) return pointedAt;
  const matchers = assertion.terms.map(matcherOf);
  const likely = await likelyFiles(tree, matchers, () => suggest?.(textOf(assertion)) ?? []);
  // What a named function or file lacks is not made good by a test of it.
  const isOwn = (path: string): boolean => scopes.length === 0 || trustIn(path, textOf(assertion)) === 1;
  const found = await within(likely.filter(isOwn));
  if (found || !pivot || !isDistinctive(pivot)) return found;
  const others = (await filesWithName(tree, pivot.text)).filter((path) => !likely.includes(path) && isOwn(path));
  return others.length > 0 ? within(others) : undefined;
}

/** The files that may have a name or a flag, the project's own code first. */
export async function filesWithName(tree: Tree, name: string): Promise<string[]> {
  const files = (await tree.filesWith([name.replace(/^\W+/, "")])).filter(isEvidence);
  return files.sort((a, b) => trustIn(b, "") - trustIn(a, "")).slice(0, MOST.searchedFiles);
}

/** The best passage of each file that could have the best of all, best first. */
export function bestPassages(
  files: Candidate[],
  probes: Probe[],
  pivot: number | undefined,
  text: string,
  scopes: Scope[] = [],
): Pick<FoundLines, "file" | "passage">[] {
  const bounded = files.flatMap((file) => {
    const required = pivot === undefined ? undefined : probes[pivot];
    if (required && !required.needles.some((needle) => file.lower.includes(needle))) return [];
    const trust = scopes.length > 0 ? 1 : trustIn(file.path, text);
    const present = probes.filter((probe) => mayHave(file, probe));
    return { file, trust, bound: trust * present.reduce((sum, { weight }) => sum + weight, 0) };
  });
  const found: (Pick<FoundLines, "file" | "passage"> & { rank: number })[] = [];
  for (const { file, trust, bound } of bounded.sort((a, b) => b.bound - a.bound)) {
    if (found.length >= MOST.scoredFiles || found.some(({ rank }) => rank >= bound)) break;
    const ranges = scopes.length > 0 ? scopes.filter(({ path }) => path === file.path) : [{ range: undefined }];
    for (const { range } of ranges) {
      const [passage] = passagesIn(file.path, file.lines(), probes, pivot, range);
      if (passage) found.push({ file, passage, rank: passage.score * trust });
    }
  }
  return found.sort((a, b) => b.rank - a.rank);
}

function mayHave({ path, lower }: Candidate, { needles, pattern }: Probe): boolean {
  return needles.some((needle) => lower.includes(needle)) || pattern.test(pathWords(path));
}

/** A rare word says more about a place than a common one. */
function weigh(terms: AssertedTerm[], files: Candidate[]): Probe[] {
  return terms.map((term) => {
    const probe = { text: term.text, type: term.type, weight: 0, ...matcherOf(term) };
    if (term.isRequired) return { ...probe, weight: isDistinctive(term) ? WEIGHT.distinctive : WEIGHT.literal };
    const having = files.filter((file) => mayHave(file, probe)).length;
    // "Low-level" is English, if the code has no such name.
    if (term.type !== "word") return { ...probe, weight: having > 0 ? WEIGHT.literal : 0 };
    if (files.length < 8) return { ...probe, weight: WEIGHT.inFewFiles };
    const rarity = Math.min(Math.max(Math.log(files.length / having), WEIGHT.leastWord), WEIGHT.mostWord);
    return { ...probe, weight: having > 0 ? rarity : WEIGHT.unknownWord };
  });
}

function isConvincing(
  { file, passage, coverage }: FoundLines,
  terms: AssertedTerm[],
  pivot: number | undefined,
  isNamed: boolean,
): boolean {
  const literal = pivot === undefined ? undefined : terms[pivot];
  if (literal && (isDistinctive(literal) || (literal.isRequired && /^[A-Z]{4,}$/.test(literal.text)))) return true;
  const others = passage.hits.filter((hit, index) => hit && index !== pivot);
  if (!literal)
    return (
      coverage >= ENOUGH.wordsAlone &&
      others.filter((hit) => hit?.isCode || hit?.line === -1).length >=
        (isNamed && !languageOf(file.path) ? 1 : ENOUGH.wordsInCode)
    );
  const isWhole = terms.every(
    (term, index) => !term.isRequired || term.partOf !== literal.partOf || passage.hits[index],
  );
  if (!isWhole) return false;
  // A number or a plain word is everywhere, so its subject must be on its line or above it.
  const hasSubject = others.some((hit) => hit && hit.credit >= 0.75 && (hit.isCode || !isNamed));
  return hasSubject && coverage >= (isNamed ? ENOUGH.inNamedPlace : ENOUGH.withLiteral);
}
