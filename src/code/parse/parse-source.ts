import { type Node, Parser } from "web-tree-sitter";
import { hashNodes, hashPlainText } from "./canonical.ts";
import { findDefinitions, nodesOf } from "./definitions.ts";
import { type Grammar, loadGrammar } from "./grammars.ts";
import { findImports } from "./imports.ts";
import { type LanguageName, languageOf } from "./languages.ts";
import type { CodeSymbol, HashedSymbol, ParsedSource } from "./types.ts";

/** A megabyte of ordinary code takes under a second; error recovery on garbage can take minutes. */
const TIME_LIMIT_MS = 5_000;

const CPP_ONLY = /^[ \t]*(?:namespace\b[\w: ]*\s?\{|template ?<|class \w[\w ]*\s?[:{]|(?:public|private):)/m;

/** The symbols and imports of a file, or undefined when no grammar reads it. */
export function parseSource(path: string, text: string, limitMs = TIME_LIMIT_MS): Promise<ParsedSource | undefined> {
  return withTree<ParsedSource>(path, text, limitMs, givenUp(), (root, source, grammar, isLate) => {
    const matches = grammar.query.matches(root, { progressCallback: isLate });
    const symbols = findDefinitions(matches, source, grammar, isLate).map(({ symbol }) => symbol);
    return { symbols, imports: findImports(matches), hasErrors: root.hasError };
  });
}

/**
 * As `parseSource`, with a hash for each symbol that `wanted` picks. Hashing visits every token across the WASM
 * boundary and costs more than the parse, so indexing leaves it out and checking asks only for what a note cites.
 */
export function hashSymbols(
  path: string,
  text: string,
  wanted: (symbol: CodeSymbol) => boolean = () => true,
  limitMs = TIME_LIMIT_MS,
): Promise<ParsedSource<HashedSymbol> | undefined> {
  return withTree<ParsedSource<HashedSymbol>>(path, text, limitMs, givenUp(), (root, source, grammar, isLate) => {
    const matches = grammar.query.matches(root, { progressCallback: isLate });
    const symbols: HashedSymbol[] = [];
    for (const definition of findDefinitions(matches, source, grammar, isLate)) {
      if (isLate()) break;
      if (!wanted(definition.symbol)) continue;
      const bodyHash = hashNodes(nodesOf(definition), source, grammar.style);
      symbols.push({ ...definition.symbol, bodyHash, hasErrors: definition.node.hasError });
    }
    return { symbols, imports: findImports(matches), hasErrors: root.hasError };
  });
}

export interface FileHash {
  /** Undefined when the parser ran out of time. */
  hash: string | undefined;
  hasErrors: boolean;
}

/** A whole file's hash that survives reformatting. Without a grammar, only line ends and trailing space are ignored. */
export async function hashFile(path: string, text: string, limitMs = TIME_LIMIT_MS): Promise<FileHash> {
  const parsed = await withTree<FileHash>(
    path,
    text,
    limitMs,
    { hash: undefined, hasErrors: true },
    (root, source, { style }) => ({
      hash: hashNodes([root], source, style),
      hasErrors: root.hasError,
    }),
  );
  return parsed ?? { hash: hashPlainText(normalise(text)), hasErrors: false };
}

function givenUp(): ParsedSource<never> {
  return { symbols: [], imports: [], hasErrors: true };
}

function normalise(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

// `.h` is shared by C and C++, and only the content tells which.
function dialectOf(path: string, text: string): LanguageName | undefined {
  return path.endsWith(".h") && CPP_ONLY.test(text) ? "cpp" : languageOf(path);
}

async function withTree<Result>(
  path: string,
  text: string,
  limitMs: number,
  whenLate: Result,
  read: (root: Node, source: string, grammar: Grammar, isLate: () => boolean) => Result,
): Promise<Result | undefined> {
  const source = normalise(text);
  const name = dialectOf(path, source);
  if (!name) return undefined;
  const grammar = await loadGrammar(name);
  const deadline = performance.now() + limitMs;
  const isLate = (): boolean => performance.now() >= deadline;
  const parser = new Parser().setLanguage(grammar.language);
  try {
    const tree = parser.parse(grammar.mask?.(source) ?? source, null, { progressCallback: isLate });
    if (!tree) return whenLate;
    try {
      const result = read(tree.rootNode, source, grammar, isLate);
      return isLate() ? whenLate : result;
    } finally {
      tree.delete();
    }
  } finally {
    parser.delete();
  }
}
