import { languageOf } from "../../code/parse/languages.ts";
import { weightOfPath } from "../../code/roles.ts";
import { nameOf } from "../citations/present.ts";
import type { SymbolCitation } from "../citations/types.ts";
import { lastPart, type Target } from "../claim.ts";
import { filesUnder, type Tree } from "../tree.ts";
import { definitionsIn, targetOf } from "./definitions.ts";
import { findSymbol, type LocatedDefinition } from "./find-symbol.ts";
import { targetAt } from "./sketch.ts";

const DECLARATIONS_FILE = /\.d\.[cm]?ts$|\.pyi$/;
/** A name that could be a product's, such as PostgreSQL or macOS. */
const PRODUCT_SHAPE = /^(?:[A-Z]|[a-z]{1,3}[A-Z]{2})[A-Za-z\d]*$/;
const UNPARSED_SOURCE =
  /\.(?:kts?|scala|swift|dart|lua|exs?|zig|vue|svelte|astro|sql|proto|graphql|prisma|tf|zsh|ps1)$/;
const TEST_OR_VENDORED =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures|__mocks__|examples?|vendor|third_party|dist)\/|(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;

/** What the rest of a note says about where its symbols are. */
export interface LocationHints {
  /** What each path in the text turned out to mean. */
  places: Map<string, string[]>;
  /** The paths given with `--file`. */
  files: string[];
  /** The names of all the symbols that the note cites. */
  names: string[];
  text: string;
}

/** The definitions that a citation may mean. Nothing if the tree has none, and an empty list if it has too many to search. */
export async function symbolsMeant(
  tree: Tree,
  citation: SymbolCitation,
  hints: LocationHints,
): Promise<Target[] | undefined> {
  const cited = nameOf(citation);
  const name = lastPart(citation.name);
  const citedFiles = citation.path ? (hints.places.get(citation.path) ?? []) : [];
  // The cited file is planned or belongs to another project, so a symbol of that name here is not the one meant.
  if (citation.path && citedFiles.length === 0 && languageOf(citation.path)) return undefined;
  const others = citation.marking === "weak" ? [] : [...hints.places.values()].flat();

  const targetsOf = (found: LocatedDefinition[]): Promise<Target[]> =>
    Promise.all(narrowed(found, citation, hints).map((each) => targetOf(tree, each.path, each)));
  for (const places of [citedFiles, hints.files, others].filter(({ length }) => length > 0)) {
    const search = { within: await filesIn(tree, places), mayBeProse: citation.marking === "weak" };
    const { found } = await findSymbol(tree, name, search);
    const matching = found.filter(
      (each) => matchesName(each, cited) && (places !== others || isPlausible(each, citation)),
    );
    if (matching.some(({ kind }) => kind !== "prototype" || places === citedFiles)) return targetsOf(matching);
  }
  if (citation.marking === "weak") return undefined;
  const unparsed = await unparsedMentions(tree, citedFiles, name);
  if (unparsed.length > 0) return unparsed;
  const owner = cited.split(".").findLast((part) => part !== name && /^_*\p{Lu}/u.test(part));
  const mayBeProse = citation.marking === "likely" && PRODUCT_SHAPE.test(cited);
  const { found, isComplete } = await findSymbol(tree, name, { owner, mayBeProse });
  const matching = found.filter((each) => matchesName(each, cited) && isPlausible(each, citation));
  if (matching.length === 0 || (await isOnlyNamesake(tree, matching, citation, hints))) return undefined;
  return isComplete ? targetsOf(matching) : [];
}

/** True if only tests define the name, while the code uses it as something else, such as a parameter or a feature. */
async function isOnlyNamesake(
  tree: Tree,
  found: LocatedDefinition[],
  { name, isCall }: SymbolCitation,
  { text }: LocationHints,
): Promise<boolean> {
  const isInTests = ({ path, symbol }: LocatedDefinition): boolean =>
    weightOfPath(symbol.startsWith("tests.") ? "tests/" : path, text) < 0.5;
  if (isCall || !/^[a-z][a-z\d_]*$/.test(name) || !found.every(isInTests)) return false;
  return (await tree.filesWith([name])).some((path) => languageOf(path) && weightOfPath(path) === 1);
}

/**
 * Targets for the cited files that have the name but cannot be parsed. They keep the note from being `fresh` once such
 * a file changes.
 */
async function unparsedMentions(tree: Tree, paths: string[], name: string): Promise<Target[]> {
  const targets: Target[] = [];
  for (const path of paths.filter((each) => languageOf(each) || UNPARSED_SOURCE.test(each))) {
    const { hasErrors } = await definitionsIn(tree, path, name);
    if (hasErrors) targets.push({ ...(await targetAt(tree, path)), symbol: name });
  }
  return targets;
}

async function filesIn(tree: Tree, places: string[]): Promise<string[]> {
  const all = places.some((place) => tree.isFolder(place)) ? await tree.files() : [];
  return [...new Set(places.flatMap((place) => (tree.isFolder(place) ? filesUnder(all, place) : [place])))];
}

/**
 * Whether a definition matches a qualified name. The qualifier must be its class, a variable named after that, or a
 * part of its path: `JSON.parse` is not the project's own `parse`.
 */
function matchesName({ path, symbol }: LocatedDefinition, cited: string): boolean {
  if (`.${symbol}`.endsWith(`.${cited}`)) return true;
  const plain = (word: string): string => word.toLowerCase().replace(/[-_]/g, "");
  const owners = symbol.split(".").slice(0, -1).map(plain);
  const modules = path
    .replace(/\.\w+$/, "")
    .split("/")
    .map(plain);
  const qualifiers = cited.split(".").slice(0, -1);
  const nearest = qualifiers.at(-1) ?? "";
  if (owners.at(-1) === plain(nearest)) return true;
  if (/^_*\p{Lu}/u.test(nearest)) return owners.length === 0 && modules.at(-1) === plain(nearest);
  return owners.length === 0 ? modules.includes(plain(nearest)) : Boolean(owners.at(-1)?.endsWith(plain(nearest)));
}

/**
 * Rules out chance matches of a bare word. Any large project has a field or a test helper called `status` or `user`,
 * and an object with an environment variable's name as a key.
 */
function isPlausible({ kind, path }: LocatedDefinition, { name, owner, isMember, isCall }: SymbolCitation): boolean {
  if (owner || isMember || isCall || !/^(?:[a-z]+|[A-Z][A-Z\d_]+)$/.test(name)) return true;
  if (name === name.toUpperCase()) return kind !== "field" || !/\.[cm]?[jt]sx?$/.test(path);
  return !TEST_OR_VENDORED.test(path) && kind !== "field";
}

/** Chooses among definitions of one name, by each preference that some of them meet. Several may remain. */
function narrowed(
  found: LocatedDefinition[],
  citation: SymbolCitation,
  { names, text }: LocationHints,
): LocatedDefinition[] {
  const cited = nameOf(citation);
  const words = new Set(text.match(/[\w-]+/g));
  const preferences: ((each: LocatedDefinition) => boolean)[] = [
    ({ kind, path }) => kind !== "prototype" && !DECLARATIONS_FILE.test(path),
    ({ symbol }) => `.${symbol}`.endsWith(`.${cited}`),
    ({ symbol }) => names.some((name) => name !== citation.name && lastPart(name) === symbol.split(".").at(-2)),
    ({ path }) => !TEST_OR_VENDORED.test(path),
    // "`Validate` in the paths package"
    ({ path }) => words.has(path.split("/").at(-2) ?? ""),
    ({ kind }) => kind !== "field" || Boolean(citation.isMember),
    // In Java and C# a constructor has the name of its class, which includes it.
    ({ symbol }) => symbol.split(".").at(-2) !== lastPart(symbol),
    ({ symbol }) => citation.isMember === symbol.includes("."),
    // If the note names the file, an exact name wins: `close` is not `Pool.close`.
    ({ symbol }) => Boolean(citation.path) && symbol === cited,
  ];
  return preferences.reduce((left, prefers) => (left.some(prefers) ? left.filter(prefers) : left), found);
}
