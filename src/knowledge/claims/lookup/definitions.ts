import { contentHash } from "../../../base/ids.ts";
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { hashPlainText } from "../../code/parse/canonical.ts";
import type { CodeSymbol, HashedSymbol, SymbolKind } from "../../code/parse/types.ts";
import { lastPart, PLAIN_VALUE, type Target } from "../claim.ts";
import type { Tree } from "../tree.ts";

const MOST_CACHED_OUTLINES = 500;
const SHORT_LINES = 12;

/** A symbol, with all its overloads as one. */
export interface Definition extends Pick<CodeSymbol, "startLine" | "endLine">, Pick<Target, "value"> {
  symbol: string;
  form: string;
  logic: string;
  /** A `prototype` only declares what is defined elsewhere. */
  kind: SymbolKind;
  /** It holds a syntax error, so a different `form` need not mean that the code changed. */
  hasErrors: boolean;
}

export interface Outline {
  definitions: Definition[];
  /** The file has a syntax error or was not parsed, so a definition may have been missed. */
  hasErrors: boolean;
}

const cachedOutlines = new Map<string, Outline>();

/**
 * The file's definitions whose own name, without its owners, is `name`. They are parsed in this process: the worker
 * may be loading a model or indexing, and a save waits for neither.
 */
export async function definitionsIn(tree: Tree, path: string, name: string): Promise<Outline> {
  const bytes = await tree.read(path);
  if (!bytes?.includes(name)) return { definitions: [], hasErrors: !bytes && tree.has(path) };
  return definitionsWhere(tree, path, { names: new Set([name]) });
}

export async function definitionAt(tree: Tree, { path, symbol = "" }: Target): Promise<Definition | undefined> {
  return (await definitionsIn(tree, path, lastPart(symbol))).definitions.find((each) => each.symbol === symbol);
}

/** The file's definitions with one of these names and kinds. What is not given does not limit them. */
export async function definitionsWhere(
  tree: Tree,
  path: string,
  { names, kinds }: { names?: Set<string>; kinds?: SymbolKind[] },
): Promise<Outline> {
  const bytes = await tree.read(path);
  if (!bytes || bytes.length > MAX_FILE_BYTES) return { definitions: [], hasErrors: true };
  const key = JSON.stringify([path, contentHash(bytes), names && [...names], kinds]);
  const cached = cachedOutlines.get(key);
  if (cached) return cached;
  const { hashSymbols } = await import("../../code/parse/parse-source.ts");
  const isWanted = ({ name, kind }: CodeSymbol): boolean =>
    (names?.has(name) ?? true) && (kinds?.includes(kind) ?? true);
  const parsed = await hashSymbols(path, bytes.toString(), isWanted);
  const overloads = Map.groupBy(parsed?.symbols ?? [], ({ qualifiedName }) => qualifiedName);
  if (cachedOutlines.size >= MOST_CACHED_OUTLINES) cachedOutlines.clear();
  return cachedOutlines.getOrInsert(key, {
    definitions: [...overloads].map(mergeOverloads),
    hasErrors: parsed?.hasErrors ?? true,
  });
}

/** The first and last line of what a symbol does. A struct's methods are written outside it, anywhere in its file. */
export function extentOf({ kind, startLine, endLine }: Definition): [number, number] {
  return kind === "struct" ? [1, Number.MAX_SAFE_INTEGER] : [startLine, endLine];
}

export function isShort({ startLine, endLine }: Definition): boolean {
  return endLine - startLine < SHORT_LINES;
}

export async function targetOf(tree: Tree, path: string, { symbol, form, logic, value }: Definition): Promise<Target> {
  return { path, hash: await tree.hashOf(path), symbol, form, logic, value };
}

function mergeOverloads([symbol, all]: [string, HashedSymbol[]]): Definition {
  const bodies = all.filter(({ kind }) => kind !== "prototype");
  const parts = bodies.length > 0 ? bodies : all;
  const merged = (hashes: string[]): string => hashPlainText(hashes.sort().join());
  const [{ name = "", signature = "" } = {}] = parts;
  const value = /^[^=(]*= ?(.*)$/.exec(signature)?.[1] ?? "";
  return {
    symbol,
    form: merged(parts.map(({ bodyHash }) => bodyHash)),
    logic: merged(parts.map(({ logicHash }) => logicHash)),
    value: PLAIN_VALUE.test(value) && !/pass|pin\b|secret|key$/i.test(name) ? value : undefined,
    kind: bodies[0]?.kind ?? "prototype",
    startLine: Math.min(...parts.map(({ startLine }) => startLine)),
    endLine: Math.max(...parts.map(({ endLine }) => endLine)),
    hasErrors: parts.some((part) => part.hasErrors),
  };
}
