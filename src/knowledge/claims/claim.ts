/** A file, a folder or a symbol that a claim is about, as it was when the note was anchored. */
export interface Target {
  /** From the project's root. */
  path: string;
  /** The hash of the file's bytes. While it matches, the file need not be parsed. */
  hash?: number;
  /** Hashes of a few lines of the file, or names in the folder, by which it is recognised after a move. */
  sketch?: number[];
  /** The symbol's qualified name. If there is no `form`, the file has that word but could not be parsed. */
  symbol?: string;
  /** A hash that ignores formatting: of the symbol's syntax tree, or of the file's text without its line ends. */
  form?: string;
  /** A hash of the symbol's logic, which also ignores its name and its annotations. */
  logic?: string;
  /** A constant's value, if it is a number or a boolean. */
  value?: string;
  /** The file differed from the anchor's commit. */
  isUncommitted?: boolean;
  /** For an uncommitted target, its text at the time. It never leaves this machine. */
  saved?: { text: string; firstLine: number };
}

export const PLAIN_VALUE = /^(?:-?\d[\d_.]{0,11}(?: ?\* ?[\w.]{1,16}){0,3}|true|false)$/i;

/** The fields that every kind of claim has. Each module in kinds/ adds its own. */
export interface BaseClaim {
  kind: string;
  /** What the note calls the thing, such as "backoff" or "react 18". */
  cited: string;
  /** Several if the note could mean any of them. None if it could not be tied to the code, which is `unchecked`. */
  targets: Target[];
  /** A language model cited it in a page, and the code had no such thing. */
  invented?: boolean;
}

/** A note's text, and what was given beside it. */
export interface Wording {
  text: string;
  /** The paths given with `--file`, from the project's root. */
  files?: string[];
  /** Makes the note a map, whose claims are about its files and this area, and not about its text. */
  area?: string;
  /** The writer's working folder, from the project's root. Paths in the text may be relative to it. */
  folder?: string;
  /** A model wrote it from its files, which are its evidence. Only what it cites by name is anchored. */
  isGenerated?: boolean;
  /** The files that the index ranks first for a text, where there is an index. */
  suggest?(text: string): string[];
}

/** The last part of a qualified name, such as `take` in `Pool.take`. */
export function lastPart(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.lastIndexOf(".") + 1);
}
