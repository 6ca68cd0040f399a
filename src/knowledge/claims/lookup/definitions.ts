import { contentHash } from "../../../base/ids.ts";
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { hashPlainText } from "../../code/parse/canonical.ts";
import type { HashedSymbol, SymbolKind } from "../../code/parse/types.ts";
import type { Tree } from "../tree.ts";

const MOST_KEPT_OUTLINES = 200;

/** A symbol, with its overloads folded into it. */
export interface Definition {
  symbol: string;
  form: string;
  /** A `prototype` only announces what is defined elsewhere. */
  kind: SymbolKind;
  /** The parser stumbled inside it, so another form need not mean other code. */
  hasErrors: boolean;
}

export interface Outline {
  definitions: Definition[];
  /** What is missing may then be the parser's fault. */
  hasErrors: boolean;
}

const keptOutlines = new Map<string, Outline>();

/**
 * The file's definitions whose own name, without its owners, is `name`. They are parsed in this process: the worker
 * may be loading a model or indexing, and a save waits for neither.
 */
export async function definitionsIn(tree: Tree, path: string, name: string): Promise<Outline> {
  const bytes = await tree.read(path);
  if (!bytes?.includes(name)) return { definitions: [], hasErrors: !bytes && tree.has(path) };
  if (bytes.length > MAX_FILE_BYTES) return { definitions: [], hasErrors: true };
  const key = JSON.stringify([path, contentHash(bytes), name]);
  const kept = keptOutlines.get(key);
  if (kept) return kept;
  const { hashSymbols } = await import("../../code/parse/parse-source.ts");
  const parsed = await hashSymbols(path, bytes.toString(), (symbol) => symbol.name === name);
  const overloads = Map.groupBy(parsed?.symbols ?? [], ({ qualifiedName }) => qualifiedName);
  if (keptOutlines.size >= MOST_KEPT_OUTLINES) keptOutlines.clear();
  return keptOutlines.getOrInsert(key, {
    definitions: [...overloads].map(folded),
    hasErrors: parsed?.hasErrors ?? true,
  });
}

function folded([symbol, all]: [string, HashedSymbol[]]): Definition {
  const bodies = all.filter(({ kind }) => kind !== "prototype");
  const parts = bodies.length > 0 ? bodies : all;
  const hashes = parts.map(({ bodyHash }) => bodyHash).sort();
  const hasErrors = parts.some((part) => part.hasErrors);
  return { symbol, form: hashPlainText(hashes.join()), kind: bodies[0]?.kind ?? "prototype", hasErrors };
}
