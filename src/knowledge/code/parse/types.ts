export const SYMBOL_KINDS = [
  "function",
  "method",
  "class",
  "struct",
  "interface",
  "enum",
  "type",
  "module",
  "macro",
  "constant",
  "variable",
  "field",
  "prototype",
] as const;

/** A `prototype` is a C or C++ function that is declared without its body. */
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export interface CodeSymbol {
  name: string;
  /** The name under its owners, joined by dots in every language: `Session.close`. Overloads share it. */
  qualifiedName: string;
  kind: SymbolKind;
  /** Lines count from 1, include both ends, and cover decorators and attributes. */
  startLine: number;
  endLine: number;
  signature: string;
}

export interface HashedSymbol extends CodeSymbol {
  /** Survives reformatting and comments, and changes with any other edit. */
  bodyHash: string;
  /** Also survives a rename, and edits to annotations and docstrings. */
  logicHash: string;
  /** The definition has a parse error, so its extent may be wrong. */
  hasErrors: boolean;
}

export interface Import {
  specifier: string;
  line: number;
  names?: string[];
}

export interface ParsedSource<Found extends CodeSymbol = CodeSymbol> {
  symbols: Found[];
  imports: Import[];
  /** The file has a parse error or took too long, so it may have symbols that are not listed. */
  hasErrors: boolean;
}
