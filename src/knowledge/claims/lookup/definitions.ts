import { contentHash } from "../../../base/ids.ts";
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { hashPlainText } from "../../code/parse/canonical.ts";
import type { HashedSymbol, SymbolKind } from "../../code/parse/types.ts";
import type { Tree } from "../tree.ts";

const MOST_CACHED_OUTLINES = 200;

/** A symbol, with all its overloads as one. */
export interface Definition {
  symbol: string;
  form: string;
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
  if (bytes.length > MAX_FILE_BYTES) return { definitions: [], hasErrors: true };
  const key = JSON.stringify([path, contentHash(bytes), name]);
  const cached = cachedOutlines.get(key);
  if (cached) return cached;
  const { hashSymbols } = await import("../../code/parse/parse-source.ts");
  const parsed = await hashSymbols(path, bytes.toString(), (symbol) => symbol.name === name);
  const overloads = Map.groupBy(parsed?.symbols ?? [], ({ qualifiedName }) => qualifiedName);
  if (cachedOutlines.size >= MOST_CACHED_OUTLINES) cachedOutlines.clear();
  return cachedOutlines.getOrInsert(key, {
    definitions: [...overloads].map(mergeOverloads),
    hasErrors: parsed?.hasErrors ?? true,
  });
}

function mergeOverloads([symbol, all]: [string, HashedSymbol[]]): Definition {
  const bodies = all.filter(({ kind }) => kind !== "prototype");
  const parts = bodies.length > 0 ? bodies : all;
  const hashes = parts.map(({ bodyHash }) => bodyHash).sort();
  const hasErrors = parts.some((part) => part.hasErrors);
  return { symbol, form: hashPlainText(hashes.join()), kind: bodies[0]?.kind ?? "prototype", hasErrors };
}
