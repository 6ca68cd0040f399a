/**
 * How plainly the text marks something as code. `explicit`: backticks, `call()` or `a::b`. `likely`: a shape or a
 * phrase that prose seldom has by chance. `weak`: could as well be an ordinary word or a product's name.
 */
export type Marking = "explicit" | "likely" | "weak";

/** Whether the text speaks of something as existing, to come or gone. Only `present` makes a claim. */
export type Tense = "present" | "planned" | "removed";

/** What is said of a symbol: where it is or what it is for, what it does, or something else in passing. */
export type Saying = "place" | "mention" | "behaviour";

interface Cited {
  /** The word as the note spells it. */
  text: string;
  marking: Marking;
  tense: Tense;
}

export interface PathCitation extends Cited {
  kind: "path";
  /** Without `./` or a closing slash. May be absolute, or only the last segments of a path. */
  path: string;
  line?: number;
}

export interface SymbolCitation extends Cited {
  kind: "symbol";
  /** Joined by dots, as qualified names are. Its first parts may be a module or a variable rather than a class. */
  name: string;
  /** The file or folder that the sentence places it in. */
  path?: string;
  /** The type that the sentence says it belongs to, as in "the send method of `Client`". */
  owner?: string;
  /** Set when the sentence calls it a method or a field, or else a function or a type. */
  isMember?: boolean;
  saying: Saying;
  /** It was written with brackets. */
  isCall?: true;
}

export interface VersionCitation extends Cited {
  kind: "version";
  name: string;
  /** Digits and dots, and a pre-release tag if one was given. */
  version: string;
  /** Set for a lower bound, such as "react 18+" or "django>=4". */
  atLeast?: true;
}

export type Citation = PathCitation | SymbolCitation | VersionCitation;

export interface Word {
  /** Without the quotes, brackets and punctuation around it. */
  text: string;
  lower: string;
  /** The word is all that a pair of backticks holds. */
  isCode: boolean;
  /** All that the backticks hold, if the word is one of several in them, as in a command. */
  snippet?: string;
  /** All that the quotation marks hold, if the word is inside some. */
  quote?: string;
  /** Brackets followed it directly, as in `parse(text)`. */
  isCall: boolean;
  /** An opening bracket came before it, as in "`parse` (a.ts)". */
  opensAside: boolean;
  endsClause: boolean;
}
