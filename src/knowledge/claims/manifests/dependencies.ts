import { isReadable, type Tree } from "../tree.ts";
import { type Declared, MANIFEST_FORMATS } from "./formats.ts";

export interface Dependency {
  /** As the manifest spells it. The language's own version is a row too: `go`, `python`, `node`, `java`, … */
  name: string;
  /** As declared, in the ecosystem's own notation; empty when none is given. */
  range: string;
  ecosystem: Ecosystem;
}

export type Ecosystem = (typeof MANIFEST_FORMATS)[number]["ecosystem"];

const MOST_MANIFESTS = 100;
const manifestsByTree = new WeakMap<Tree, string[]>();
const rowsByTree = new WeakMap<Tree, Map<string, Dependency[]>>();

const NICKNAMES = new Map([
  ["golang", "go"],
  ["nodejs", "node"],
  ["node-js", "node"],
  ["jdk", "java"],
  ["rustc", "rust"],
]);

export function isManifest(path: string): boolean {
  return MANIFEST_FORMATS.some(({ pattern }) => pattern.test(path));
}

/** Undefined if the file is no manifest or does not parse, as in mid-edit. An empty list would contradict notes. */
export function readManifest(path: string, text: string): Dependency[] | undefined {
  const format = MANIFEST_FORMATS.find(({ pattern }) => pattern.test(path));
  if (!format) return undefined;
  let declared: Declared[];
  try {
    declared = format.read(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
  return declared.flatMap(([name, range]) =>
    name && range !== undefined ? [{ name, range, ecosystem: format.ecosystem }] : [],
  );
}

export async function manifestsOf(tree: Tree): Promise<string[]> {
  const files = await tree.files();
  return manifestsByTree.getOrInsertComputed(tree, () => files.filter((path) => isManifest(path) && isReadable(path)));
}

/** The rows that a name means, by the path of each of these manifests that has any. */
export async function declaredIn(tree: Tree, manifests: string[], name: string): Promise<Map<string, Dependency[]>> {
  const paths = manifests.slice(0, MOST_MANIFESTS);
  const known = rowsByTree.getOrInsertComputed(tree, () => new Map());
  const unread = paths.filter((path) => !known.has(path));
  const contents = await tree.readAll(unread);
  for (const [at, path] of unread.entries()) known.set(path, readManifest(path, contents[at]?.toString() ?? "") ?? []);
  const rows = paths.map((path): [string, Dependency[]] => [path, dependenciesNamed(name, known.get(path) ?? [])]);
  return new Map(rows.filter(([, own]) => own.length > 0));
}

/** The rows that a name in prose means: by full name if any has it, or else by the short name that people use. */
export function dependenciesNamed<Row extends Dependency>(cited: string, dependencies: Row[]): Row[] {
  const wanted = NICKNAMES.get(plain(cited)) ?? plain(cited);
  const exact = dependencies.filter(({ name }) => plain(name) === wanted);
  if (exact.length > 0) return exact;
  return dependencies.filter((row) => shortNames(row).some((name) => name === wanted || `${name}-js` === wanted));
}

function shortNames({ name, ecosystem }: Dependency): string[] {
  // `@types/react` is not react, but `@angular/core` is Angular and `laravel/framework` is Laravel.
  const owner = /^@?([^/]+)\/(?:core|framework)$/.exec(name)?.[1];
  const last =
    ecosystem === "npm"
      ? name
      : name
          .replace(/[/.]v\d+$/, "")
          .split(/[/:]/)
          .at(-1);
  return [plain(owner ?? last ?? name)];
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}
