import { languageOf } from "../../code/parse/languages.ts";
import { nameOf } from "../citations/present.ts";
import type { SymbolCitation } from "../citations/types.ts";
import { lastPart, type Target } from "../claim.ts";
import { filesUnder, type Tree } from "../tree.ts";
import { definitionsIn } from "./definitions.ts";
import { findSymbol, type Located } from "./find-symbol.ts";
import { targetAt } from "./sketch.ts";

const DECLARATIONS_FILE = /\.d\.[cm]?ts$|\.pyi$/;
/** PostgreSQL, macOS. */
const PRODUCT_SHAPE = /^(?:[A-Z]|[a-z]{1,3}[A-Z]{2})[A-Za-z\d]*$/;
const OTHER_SOURCE = /\.(?:kts?|scala|swift|dart|lua|exs?|zig|vue|svelte|astro|sql|proto|graphql|prisma|tf|zsh|ps1)$/;
const SIDE_FILE =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures|__mocks__|examples?|vendor|third_party|dist)\/|(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;

/** What the rest of a note says about where its symbols are. */
export interface Hints {
  /** What each path in the text turned out to mean. */
  places: Map<string, string[]>;
  /** Given with `--file`. */
  files: string[];
  /** The names of all the symbols that it cites. */
  names: string[];
}

/** The definitions that a citation may mean. Nothing if the tree has none, and an empty list if it has too many to search. */
export async function symbolsMeant(tree: Tree, citation: SymbolCitation, hints: Hints): Promise<Target[] | undefined> {
  const cited = nameOf(citation);
  const name = lastPart(citation.name);
  const tied = citation.path ? (hints.places.get(citation.path) ?? []) : [];
  // Its file is planned or belongs to another project, so a namesake here is not what it means.
  if (citation.path && tied.length === 0 && languageOf(citation.path)) return undefined;
  const others = citation.marking === "weak" ? [] : [...hints.places.values()].flat();

  const targetsOf = (found: Located[]): Promise<Target[]> =>
    Promise.all(
      narrowed(found, citation, hints).map(async ({ path, symbol, form }) => ({
        path,
        hash: await tree.hashOf(path),
        symbol,
        form,
      })),
    );
  for (const places of [tied, hints.files, others].filter(({ length }) => length > 0)) {
    const search = { within: await filesIn(tree, places), mayBeProse: citation.marking === "weak" };
    const { found } = await findSymbol(tree, name, search);
    const fitting = found.filter((each) => fits(each, cited) && (places !== others || isPlausible(each, citation)));
    if (fitting.some(({ kind }) => kind !== "prototype" || places === tied)) return targetsOf(fitting);
  }
  if (citation.marking === "weak") return undefined;
  const unparsed = await unparsedMentions(tree, tied, name);
  if (unparsed.length > 0) return unparsed;
  const owner = cited.split(".").findLast((part) => part !== name && /^_*\p{Lu}/u.test(part));
  const mayBeProse = citation.marking === "likely" && PRODUCT_SHAPE.test(cited);
  const { found, isComplete } = await findSymbol(tree, name, { owner, mayBeProse });
  const fitting = found.filter((each) => fits(each, cited) && isPlausible(each, citation));
  if (fitting.length === 0) return undefined;
  return isComplete ? targetsOf(fitting) : [];
}

/** Where the parser cannot show what a name means, the note still must not pass for fresh once that file changes. */
async function unparsedMentions(tree: Tree, paths: string[], name: string): Promise<Target[]> {
  const targets: Target[] = [];
  for (const path of paths.filter((each) => languageOf(each) || OTHER_SOURCE.test(each))) {
    const { hasErrors } = await definitionsIn(tree, path, name);
    if (hasErrors) targets.push({ ...(await targetAt(tree, path)), symbol: name });
  }
  return targets;
}

async function filesIn(tree: Tree, places: string[]): Promise<string[]> {
  const all = places.some((place) => tree.isFolder(place)) ? await tree.files() : [];
  return [...new Set(places.flatMap((place) => (tree.isFolder(place) ? filesUnder(all, place) : [place])))];
}

/** Each qualifier must be an owner, a variable named after one, or a part of the path: `JSON.parse` is not our `parse`. */
function fits({ path, symbol }: Located, cited: string): boolean {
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
 * Any large tree has a field or a test helper called `status` or `user`, and an environment variable's name is often a
 * key somewhere. With no owner and no file to say so, such a word does not mean those.
 */
function isPlausible({ kind, path }: Located, { name, owner, isMember, isCall }: SymbolCitation): boolean {
  if (owner || isMember || isCall || !/^(?:[a-z]+|[A-Z][A-Z\d_]+)$/.test(name)) return true;
  if (name === name.toUpperCase()) return kind !== "field" || !/\.[cm]?[jt]sx?$/.test(path);
  return !SIDE_FILE.test(path) && kind !== "field";
}

/** Applies each preference that leaves something. What then remains is a true ambiguity. */
function narrowed(found: Located[], citation: SymbolCitation, { names }: Hints): Located[] {
  const cited = nameOf(citation);
  const preferences: ((each: Located) => boolean)[] = [
    ({ kind, path }) => kind !== "prototype" && !DECLARATIONS_FILE.test(path),
    ({ symbol }) => `.${symbol}`.endsWith(`.${cited}`),
    ({ symbol }) => names.some((name) => name !== citation.name && lastPart(name) === symbol.split(".").at(-2)),
    ({ path }) => !SIDE_FILE.test(path),
    ({ kind }) => kind !== "field" || Boolean(citation.isMember),
    // In Java and C# a constructor has the name of its class, which includes it.
    ({ symbol }) => symbol.split(".").at(-2) !== lastPart(symbol),
    ({ symbol }) => citation.isMember === symbol.includes("."),
    // Within one file, a full name is taken at its word: `close` is not `Pool.close`.
    ({ symbol }) => Boolean(citation.path) && symbol === cited,
  ];
  return preferences.reduce((left, prefers) => (left.some(prefers) ? left.filter(prefers) : left), found);
}
