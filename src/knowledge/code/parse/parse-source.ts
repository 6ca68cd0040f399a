import { Parser } from "web-tree-sitter";
import { hashNodes } from "./canonical.ts";
import { type Definition, findDefinitions, nodesOf } from "./definitions.ts";
import { type Grammar, loadGrammar } from "./grammars.ts";
import { findImports } from "./imports.ts";
import { type LanguageName, languageOf } from "./languages.ts";
import { logicStyle } from "./logic.ts";
import type { CodeSymbol, HashedSymbol, ParsedSource } from "./types.ts";

/** A megabyte of ordinary code takes under a second; error recovery on garbage can take minutes. */
const TIME_LIMIT_MS = 5_000;

const CPP_ONLY = /^[ \t]*(?:namespace\b[\w: ]*\s?\{|template ?<|class \w[\w ]*\s?[:{]|(?:public|private):)/m;

/** The symbols and imports of a file, or undefined when no grammar reads it. */
export function parseSource(path: string, text: string, limitMs = TIME_LIMIT_MS): Promise<ParsedSource | undefined> {
  return parse(path, text, limitMs, ({ symbol }) => symbol);
}

/**
 * As `parseSource`, with a hash for each symbol that `wanted` picks. Hashing visits every token across the WASM
 * boundary and costs more than the parse, so indexing leaves it out and checking asks only for what a note cites.
 */
export function hashSymbols(
  path: string,
  text: string,
  wanted: (symbol: CodeSymbol) => boolean = () => true,
): Promise<ParsedSource<HashedSymbol> | undefined> {
  return parse(path, text, TIME_LIMIT_MS, (definition, source, { style }) => {
    const { symbol, node } = definition;
    if (!wanted(symbol)) return undefined;
    const nodes = nodesOf(definition);
    // The types that a type is made of are all there is to it.
    const logic = logicStyle(style, symbol.name, /^(?:type|interface|struct|field)$/.test(symbol.kind));
    const hashes = { bodyHash: hashNodes(nodes, source, style), logicHash: hashNodes(nodes, source, logic) };
    return { ...symbol, ...hashes, hasErrors: node.hasError };
  });
}

// `.h` is shared by C and C++, and only the content tells which.
function dialectOf(path: string, text: string): LanguageName | undefined {
  return path.endsWith(".h") && CPP_ONLY.test(text) ? "cpp" : languageOf(path);
}

/** Running out of time gives no symbols, and counts as an error in the file. */
async function parse<Kept extends CodeSymbol>(
  path: string,
  text: string,
  limitMs: number,
  keep: (definition: Definition, source: string, grammar: Grammar) => Kept | undefined,
): Promise<ParsedSource<Kept> | undefined> {
  const source = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const name = dialectOf(path, source);
  if (!name) return undefined;
  const grammar = await loadGrammar(name);
  const deadline = performance.now() + limitMs;
  const isLate = (): boolean => performance.now() >= deadline;
  const givenUp = { symbols: [], imports: [], hasErrors: true };

  using cleanup = new DisposableStack();
  const parser = cleanup.adopt(new Parser().setLanguage(grammar.language), (each) => each.delete());
  const tree = parser.parse(grammar.mask?.(source) ?? source, null, { progressCallback: isLate });
  if (!tree) return givenUp;
  cleanup.defer(() => tree.delete());
  const matches = grammar.query.matches(tree.rootNode, { progressCallback: isLate });
  const symbols = findDefinitions(matches, source, grammar, isLate).flatMap(
    (definition) => (!isLate() && keep(definition, source, grammar)) || [],
  );
  return isLate() ? givenUp : { symbols, imports: findImports(matches), hasErrors: tree.rootNode.hasError };
}
