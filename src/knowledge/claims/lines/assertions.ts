// What each sentence of a note asserts: the literals that must be found, and the words that say where to look.
import { isOtherKind } from "../citations/symbols.ts";
import { tenseAt } from "../citations/tense.ts";
import type { Word } from "../citations/types.ts";
import { GRAMMAR_WORDS, sentencesOf, wordSet } from "../citations/words.ts";
import { isDistinctive, isNumberWord, isUnit, stemOf, type Term } from "./term.ts";

const MOST_TERMS = 24;
const LONGEST_TERM = 120;
const MOST_DENIED_WORDS = 5;
const DENIAL = /^(?:not|no|never|cannot|without|ignores|lacks|\w+n['’]t)$/;

/** Words of a note that say nothing about which lines it means. */
const FILLER = wordSet(`use used uses using just still always never like via through instead rather well unless whereas
  already again own them us anyone any way make makes made get gets got go goes going come comes keep keeps take takes
  give gives live lives sit sits see please need needs set sets run runs pass passing passed called named defined two
  very more most less many much first last next once out off away how why who e.g i.e etc here though although even
  isn't aren't doesn't don't can't won't it's there's they're cannot currently actually exactly straight behind between
  alongside inside per put turn turns turned plain thing things note gotcha function method class struct interface`);
/** Of people, their reasons and their habits, which no line of code bears out. */
const OPINION =
  /^(?:team|teams|maintainers?|reviewers?|people|everyone|prefers?|prefered|preferred|likes|dislikes?|feels?|thinks?|wants?|decided|agreed|ask|should|i|my|me)$/;
/** Only in a statement of fact, and in its main clause: "never push" is an order, and "if there is no" a condition. */
const NEGATION =
  /^(?:(?! (?:if|when|unless|that|so|because) ).)*?\w (?:(?:is|are|does|do|has|have|can|will|did) (?:not|no)|never|cannot|ignores|without|\w+n['’]t)\b/;
/** A number after one of these points somewhere, or tells of the past. It is no value in the code. */
const POINTER =
  /^(?:lines?|steps?|issues?|pr|prs|ticket|rfc|page|section|phase|item|option|in|since|from|was|were|about|around|roughly)$/;
const NUMBER = /^(?:[~^]|[<>=]=?)?v?(\d[\d_]*(?:,\d{3})*(?:\.\d+)*)(?:\.[x*])?\+?-?([a-z%]*)$/i;
const ATOM = /(?<![\w-])--?[A-Za-z][\w-]*|(?:(?<![\w}>)\]])[.@])?[A-Za-z_\d](?:[\w./@+-]|::?(?=\w))*/g;
const PLACEHOLDER = /<[^<>]*[-_ ][^<>]*>|(?<!\w)<\w+>|\$?\{\w+\}/g;
const COMMON_CODE = wordSet(`true false null nil none undefined main master origin dev prod git npm npx pnpm yarn bun
  node pip uv go cargo make docker run string number boolean int str bool any`);

export interface AssertedTerm extends Term {
  /** The note's word that it came from. */
  word: string;
  /** A value that the note rests on: while it is not found, the note cannot be `fresh`. */
  isRequired?: boolean;
  /** The command or expression that it is a part of. Its parts must be found together. */
  partOf?: string;
}

export interface Assertion {
  words: Word[];
  terms: AssertedTerm[];
  /** It says "only" or the like, which an addition makes false. */
  isExclusive: boolean;
  /** It denies something, which the lines that it names cannot show. */
  isNegative: boolean;
  /** What it says is not there: "help" in "it takes no `help` keyword". */
  denied: Term[];
  isOpinion: boolean;
}

export function assertionsOf(text: string): Assertion[] {
  return sentencesOf(text).flatMap((words) => {
    const terms = new Map<string, AssertedTerm>();
    for (const term of words.flatMap((_, index) => (isRejected(words, index) ? [] : termsAt(words, index)))) {
      if (term.text.length <= LONGEST_TERM && !terms.get(term.text)?.isRequired) terms.set(term.text, term);
    }
    const prose = words.filter(({ isCode, snippet }) => !isCode && !snippet).map(({ lower }) => lower);
    const kept = [...terms.values()].sort((a, b) => Number(!a.isRequired) - Number(!b.isRequired));
    const denied = deniedIn(words);
    const assertion = {
      words,
      terms: kept.slice(0, MOST_TERMS),
      isExclusive: /\b(?:only|always|exactly|solely)\b(?! (?:if|when|once|after)\b)/.test(prose.join(" ")),
      denied,
      isNegative:
        (denied.length > 0 && prose.includes("no")) ||
        (NEGATION.test(
          words
            .slice(0, 40)
            .map(({ lower }) => lower)
            .join(" "),
        ) &&
          !/^(?:if|when)$/.test(prose[0] ?? "")),
      isOpinion: prose.some((word) => OPINION.test(word)),
    };
    return terms.size > 0 ? [assertion] : [];
  });
}

export function textOf({ words }: Assertion): string {
  return words.map(({ text }) => text).join(" ");
}

/** The 60 of "30, not 60" and of "30 rather than 60" is not asserted. */
function isRejected(words: Word[], index: number): boolean {
  const [twoBack, previous] = [words[index - 2], words[index - 1]];
  return (
    (previous?.lower === "not" && Boolean(twoBack?.endsClause)) ||
    /^(?:rather than|instead of)$/.test(`${twoBack?.lower} ${previous?.lower}`)
  );
}

function deniedIn(words: Word[]): Term[] {
  const start = words.findIndex(({ lower }, index) => index > 0 && DENIAL.test(lower));
  if (
    start < 0 ||
    words.slice(0, start).some(({ lower }) => /^(?:if|when|unless|with|so|because|do|please)$/.test(lower))
  )
    return [];
  const denied: Term[] = [];
  for (const [step, word] of words.slice(start + 1, start + 1 + MOST_DENIED_WORDS).entries()) {
    if (/^(?:so|because|but|and|in|on|for|of|if|when)$/.test(word.lower)) break;
    denied.push(...termsAt(words, start + 1 + step).map(({ text, type }) => ({ text, type })));
    if (word.endsClause) break;
  }
  const literals = denied.filter(({ type }) => type !== "word");
  return (literals.length > 0 ? literals : denied).slice(0, MOST_DENIED_WORDS);
}

function termsAt(words: Word[], index: number): AssertedTerm[] {
  const word = words[index];
  if (!word) return [];
  const { isCode, snippet } = word;
  const terms =
    messageIn(word) ??
    numberAt(words, index) ??
    (snippet ? snippetTerms(word, snippet) : isCode ? codeTerms(word) : proseTerms(word, index === 0));
  // "The `build` script" is written as a string, a key or a table's name, and is no function of that name.
  if (isCode && /^[a-z]+$/.test(word.text) && isOtherKind(words, index))
    for (const term of terms) if (term.type === "name") term.type = "label";
  const isPresent = terms.every(({ type }) => type === "word") || tenseAt(words, index) === "present";
  return isPresent ? terms.map((term) => ({ ...term, word: word.text, partOf: snippet ?? word.text })) : [];
}

type Found = Omit<AssertedTerm, "word">;

function numberAt(words: Word[], index: number): Found[] | undefined {
  const [previous, word, next] = [-1, 0, 1].map((step) => words[index + step]);
  if (!word) return undefined;
  const following = !word.endsClause && next && isUnit(next.text) ? next.text : "";
  if (isNumberWord(word.text)) {
    return following ? [{ text: `${word.lower} ${following}`, type: "number", isRequired: true }] : [];
  }
  const [, digits, suffix = ""] = NUMBER.exec(word.text) ?? [];
  if (!digits) return /^[\d#][\d/:.#-]*$/.test(word.text) ? [] : undefined;
  if (suffix && !isUnit(suffix)) return undefined;
  const unit = suffix || following;
  const isListMark = index === 0 && !next;
  if (isListMark || (POINTER.test(previous?.lower ?? "") && !word.isCode && !digits.includes("."))) return [];
  return [{ text: `${digits.replace(/[,_]/g, "")} ${unit}`.trim(), type: "number", isRequired: true }];
}

/** A quoted string or a message is found as it is written, up to the first part that may be filled in. */
function messageIn({ quote, snippet, text }: Word): Found[] | undefined {
  const message = quote ?? (snippet && /^[A-Z][a-z]+(?: [a-z]+){2}/.test(snippet) ? snippet : undefined);
  if (!message || (quote && NUMBER.test(quote))) return undefined;
  const fixed = message.includes(" ") ? /^[\p{L} ,'’-]*\p{L}:?/u.exec(message)?.[0] : message.replace(/[.,]$/, "");
  return fixed ? [{ text: fixed, type: "name", isRequired: true }] : wordsIn(text);
}

function snippetTerms(word: Word, snippet: string): Found[] {
  const [program = "", ...subcommands] =
    /^[a-z][\w./-]*(?: [a-z][a-z-]*(?= |$))*(?= |$)/.exec(snippet)?.[0].split(" ") ?? [];
  if (subcommands.includes(word.text)) return [{ text: word.text, type: "subcommand", isRequired: true }];
  const isPlaceholder = ["<>", "[]", "{}"].some(([open, close]) => snippet.includes(` ${open}${word.text}${close}`));
  if (isPlaceholder) return [];
  // A program's own source seldom spells its name out.
  return word.text === program && /^[a-z]+$/.test(program) && !/ [=:]/.test(snippet)
    ? wordsIn(program)
    : codeTerms(word);
}

/** The parts of something in backticks. */
function codeTerms({ text, snippet }: Word): Found[] {
  // What a variable is set to is the reader's choice.
  const written = text.replace(/^(\$?[A-Z][A-Z\d_]+)=.*/, "$1");
  if (written.search(PLACEHOLDER) >= 0) return [{ text: written, type: "name", isRequired: true }, ...wordsIn(written)];
  const atoms = (written.match(ATOM) ?? []).map((atom) => atom.replace(/[./:+-]+$/, ""));
  return atoms.flatMap((atom): Found[] => {
    if (atom.startsWith("-")) return [{ text: atom, type: "flag", isRequired: true }];
    if (NUMBER.test(atom) && !/[a-z]$/i.test(atom)) return [{ text: atom, type: "number", isRequired: true }];
    if (COMMON_CODE.has(atom.toLowerCase())) return wordsIn(atom);
    const name: Found = { text: atom, type: "name", isRequired: true };
    return snippet && !isDistinctive(name) && GRAMMAR_WORDS.has(atom.toLowerCase())
      ? []
      : [name, ...(atom.includes("::") ? wordsIn(atom) : [])];
  });
}

function proseTerms(word: Word, opensSentence: boolean): Found[] {
  const { text, lower, isCall } = word;
  if (GRAMMAR_WORDS.has(lower) || FILLER.has(lower)) return [];
  if (isCall || /^--[a-z]|^-[A-Za-z]$|\w_\w|\w=\w|::|^[a-z]{3,}[A-Z][a-z]|^\.\w+\//.test(text)) return codeTerms(word);
  const name: Found = { text, type: "name" };
  // These may as well be English or a product, so they count only where the code has them.
  if (/^[\w.@/:-]+$/.test(text) && isDistinctive(name)) return [name, ...wordsIn(text)];
  const isCapitalised = /^[A-Z][A-Za-z]{2,}$/.test(text) && (!opensSentence || text === text.toUpperCase());
  return isCapitalised && text === text.toUpperCase() ? [name, ...wordsIn(text)] : wordsIn(text);
}

function wordsIn(text: string): Found[] {
  return (text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [])
    .map((part) => part.toLowerCase())
    .filter((part) => part.length > 1 && !GRAMMAR_WORDS.has(part) && !FILLER.has(part))
    .map((part) => ({ text: stemOf(part), type: "word" }));
}
