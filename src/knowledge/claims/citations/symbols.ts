import { dotted, HOST, pathOf } from "./paths.ts";
import type { Marking, SymbolCitation, Word } from "./types.ts";
import { GRAMMAR_WORDS, wordSet } from "./words.ts";

const KIND_WORDS =
  wordSet(`function functions method methods class struct interface enum trait type macro constant variable
  helper hook component decorator constructor handler property field func fn def`);
/** "The login hook" and "the error type" describe something more often than they name it. */
const EVERYDAY_KINDS = wordSet("hook handler component type field property variable");
const MEMBER_WORDS = wordSet("method methods property field");
const OTHER_KINDS =
  wordSet(`branch command subcommand script task target job step stage flag option table column database
  schema queue bucket package crate library folder directory label tag user role profile environment service container`);
const USUALLY_NOT_CODE =
  wordSet(`main master develop trunk origin dev prod production staging test lint git npm pnpm yarn
  bun node pip uv go cargo make docker string number boolean int str bool`);
const DETERMINERS = wordSet("a an the this that our its their every each any no");
const KEYWORDS = wordSet(
  "true false null nil none undefined this self if else for while return async await const let var",
);

const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.#?|::|#|->|\\)[\p{L}_$~][\p{L}\p{N}_$]*)*[?!]?$/u;
const MEMBER_ENDING = /\.(?:json|env|lock|html|css|xml|sql|csv|properties|conf|cfg|proto|mod)$/;

/** The symbol that the word at `index` may name. */
export function symbolOf(
  words: Word[],
  index: number,
): Pick<SymbolCitation, "name" | "marking" | "isMember"> | undefined {
  const word = words[index];
  if (!word) return undefined;
  const written = word.isCode ? word.text.replace(/^[@#.&*]|<.*>$|\[.*\]$/g, "") : word.text;
  if (!NAME.test(written) || HOST.test(written) || (KEYWORDS.has(word.lower) && !word.isCall)) return undefined;
  const kind = kindBeside(words, index);
  const marking = word.isCode
    ? codeMarking(words, index)
    : isTitled(words, index)
      ? "likely"
      : shapeMarking(word, isNamedAsCode(words, index) ? (kind ?? "named") : undefined, index === 0);
  if (marking) return { name: dotted(written), marking, ...(kind && { isMember: MEMBER_WORDS.has(kind) }) };
  // "merge in lib/utils.js" may name a function, as "the retry config in lib/utils.js" does not.
  const isNoun = words.slice(Math.max(0, index - 2), index).some(({ lower }) => DETERMINERS.has(lower));
  const place = words[index + 1]?.lower === "in" && !GRAMMAR_WORDS.has(word.lower) ? words[index + 2] : undefined;
  return place && !isNoun && pathOf(place) ? { name: written, marking: "weak" } : undefined;
}

/** "The Session middleware" names a type, if the project has one of that name. */
function isTitled(words: Word[], index: number): boolean {
  const [previous, word, next] = [-1, 0, 1].map((step) => words[index + step]);
  if (!word || !next || word.endsClause || !/^[A-Z][a-z]{2,}$/.test(word.text)) return false;
  return (
    /^(?:the|our|own)$/.test(previous?.lower ?? "") &&
    /^[a-z]+(?:er|or|ware|model|module|service|wrapper)$/.test(next.text)
  );
}

/** A word such as "function" or "class" just before or after the word at `index`. */
function kindBeside(words: Word[], index: number): string | undefined {
  const [previous, word, next] = [-1, 0, 1].map((step) => words[index + step]);
  const neighbours = [!word?.endsClause && next, !previous?.endsClause && previous];
  return neighbours.flatMap((each) => (each && !each.isCode && KIND_WORDS.has(each.lower) ? each.lower : []))[0];
}

/**
 * The marking of a word in backticks. Those also mark branches, commands and tables, which may share a name with a
 * function by chance.
 */
function codeMarking(words: Word[], index: number): Marking {
  const word = words[index];
  if (!word || word.isCall || !/^[a-z]+$/.test(word.text) || kindBeside(words, index)) return "explicit";
  return isOtherKind(words, index) || USUALLY_NOT_CODE.has(word.text) ? "weak" : "explicit";
}

/** Whether the sentence calls the word a script, a table, a branch or the like. */
export function isOtherKind(words: Word[], index: number): boolean {
  const [previous, word, next] = [-1, 0, 1].map((step) => words[index + step]);
  const followsKind = previous && !previous.endsClause && OTHER_KINDS.has(previous.lower);
  // "the `build` script" has the article that "`retry` flags errors" lacks.
  const precedesKind =
    !word?.endsClause && OTHER_KINDS.has(next?.lower ?? "") && DETERMINERS.has(previous?.lower ?? "");
  return followsKind || precedesKind;
}

/** `Response.json` and `store.lock` are spelled like files, and may as well be members. */
export function memberLike({ text }: Word): { name: string; marking: Marking } | undefined {
  return NAME.test(text) && MEMBER_ENDING.test(text) ? { name: text, marking: "weak" } : undefined;
}

/** How much a word outside backticks looks like a symbol, by its spelling and the `kind` of word beside it. */
function shapeMarking(
  { text, lower, isCall, snippet }: Word,
  kind: string | undefined,
  opensSentence: boolean,
): Marking | undefined {
  if (isCall || /::|->|\w#\w/.test(text)) return "explicit";
  if (GRAMMAR_WORDS.has(lower) || /^(?:\p{L}\.)+\p{L}$/u.test(text)) return undefined;
  if (/[\p{L}\d]_|_[\p{L}\d]|^\p{Ll}[\p{Ll}\d]+\p{Lu}/u.test(text)) return "likely";
  if (kind) return text === lower && EVERYDAY_KINDS.has(kind) ? "weak" : "likely";
  if (text.includes(".")) return /^\p{Lu}/u.test(text) && !text.endsWith(".js") ? "likely" : "weak";
  // GitHub and PostgreSQL have this shape too, but the tree will not have a symbol for them.
  if (/^\p{Lu}.*(?:\p{Ll}\d*\p{Lu}|\p{Lu}\p{Ll}{2})/u.test(text)) return "likely";
  const isCapitalised = /^\p{Lu}[\p{L}\d]{2,}$/u.test(text) && !opensSentence;
  return isCapitalised || /\p{Ll}\p{Lu}/u.test(text) || (snippet && text.length > 2 && text !== lower)
    ? "weak"
    : undefined;
}

/** Whether the sentence calls the word code, as in "the parse function", "class Session" or "a helper named retry". */
function isNamedAsCode(words: Word[], index: number): boolean {
  const [twoBack, previous, word, next] = [-2, -1, 0, 1].map((step) => words[index + step]);
  if (!word || KIND_WORDS.has(word.lower) || /^(?:names?|calls?|body|signature)$/.test(word.text)) return false;
  const isCapitalised = word.text !== word.lower;
  if (next && KIND_WORDS.has(next.lower) && !next.isCode && !word.endsClause) {
    // In "the async function parse" and "the helper class `Pool`", the name comes after the kind.
    const namesAnother = !next.endsClause && words[index + 2]?.isCode;
    if (!namesAnother && (isCapitalised || /^(?:the|its|our|\w+['’]s)$/.test(previous?.lower ?? "the"))) return true;
  }
  if (!previous || previous.endsClause || previous.isCode) return false;
  if (/^(?:named|called)$/.test(previous.lower)) return KIND_WORDS.has(twoBack?.lower ?? "");
  if (!KIND_WORDS.has(previous.lower)) return false;
  // "the parse function returns" and "this function returns" go on with a verb, not a name.
  const startsPhrase =
    !twoBack ||
    twoBack.endsClause ||
    (GRAMMAR_WORDS.has(twoBack.lower) && !/^(?:this|that|each|every|an?|which)$/.test(twoBack.lower));
  const readsAsVerb =
    twoBack?.lower === "the" && /(?:s|ed)$/.test(word.lower) && !/^(?:in|from|is|of)$/.test(next?.lower ?? "");
  return isCapitalised || (startsPhrase && !readsAsVerb);
}
