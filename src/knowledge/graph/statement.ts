import { STOP_WORDS } from "../../store/indexes/stop-words.ts";
import { isLoneIdeograph, termsOfToken, tokensOf } from "../../store/indexes/terms.ts";

const MAX_PROSE_WORDS = 40;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const NEGATIONS = words(`not no never nor don't dont doesn't didn't isn't aren't wasn't won't can't cannot mustn't
  shouldn't avoid не нет никогда нельзя`);
/** What follows one of these was given up. */
const ABANDONS = words("instead dropped replaced removed stopped abandoned retired вместо отказались");
/** After one of these, what follows `from` was given up. */
const MOVES = words("switched moved migrated changed upgraded downgraded raised lowered increased reduced перешли");
const CHANGES = words("now anymore longer rewritten bumped теперь больше");
const ADDITIONS = words("also too additionally another также тоже");
const FILLER = words("use uses used using always every get gets got please currently since используем");
/** Prepositions that the keyword index does not take for stop words. */
const PREPOSITIONS = words("via under");
const NUMBERS = "zero one two three four five six seven eight nine ten".split(" ");
const AMOUNT = /^v?\d[\d+]*[a-z]{0,3}$/;
const UNITS = /^(ms|(milli)?seconds?|minutes?|hours?|days?|weeks?|months?|years?|[kmgt]i?b)$/;
const NOT_PROSE = /```|[{}]|<\/?\w[^<>]{0,200}>|\]\(|^\s*[#|=*-]|[:;]\s*$/m;
const END_OF_LEAD = /[.;]\s+\S| [—–(-]| (because|since|so that) |, (so|as|which|mainly|but|not) /;

export interface Word {
  /** As the keyword index has it. */
  term: string;
  /** A number, a version or a unit. */
  isAmount: boolean;
  /** Spelt like a name, a path or an identifier. */
  isName: boolean;
  /** The function word before it, if any. */
  after: string;
  /** All the function words since the word before, such as "is our". A clause's first word has the punctuation too. */
  joint: string;
  isDenied: boolean;
}

/** What a note says, as far as words alone show it. */
export interface Statement {
  /** The words that carry meaning, in order. */
  words: Word[];
  terms: Set<string>;
  /** What it says was given up: `npm` in "we switched from npm to pnpm". */
  abandoned: Set<string>;
  tellsOfChange: boolean;
  tellsOfAddition: boolean;
  /** It reports a past event, as in "Fixed…", which a later note does not make untrue. */
  tellsOfEvent: boolean;
  /** A few sentences of prose. Anything else makes many points or none, and can only be a duplicate. */
  isShortProse: boolean;
  /** Its main point alone, if reasons or details follow. */
  lead?: Statement;
}

const MAX_CACHED = 256;
const cache = new Map<string, Statement>();

/** Cached, as a note is compared with several others, and often with those saved just before it. */
export function statementOf(text: string): Statement {
  if (cache.size >= MAX_CACHED) cache.clear();
  return cache.getOrInsertComputed(text, readWithLead);
}

function readWithLead(text: string): Statement {
  const end = text.search(END_OF_LEAD);
  const lead = end > 0 && !NOT_PROSE.test(text.slice(0, end)) ? read(text.slice(0, end)) : undefined;
  return { ...read(text), lead: lead?.isShortProse && lead.words.length > 0 ? lead : undefined };
}

function read(text: string): Statement {
  const statement: Statement = {
    words: [],
    terms: new Set(),
    abandoned: new Set(),
    tellsOfChange: false,
    tellsOfAddition: false,
    tellsOfEvent: /^\w{3,}ed /.test(text),
    isShortProse: false,
  };
  for (const clause of text.split(/(?=[.,;:!?](?:\s|$)|[\n。，；])/)) readClause(clause, statement);
  for (const { term } of statement.words) statement.terms.add(term);
  statement.isShortProse = statement.words.length <= MAX_PROSE_WORDS && !NOT_PROSE.test(text);
  return statement;
}

function readClause(clause: string, statement: Statement): void {
  let after = "";
  let joint: string[] = statement.words.length > 0 ? [clause.charAt(0)] : [];
  let isDenied = false;
  let isAbandoned = false;
  let hasMoved = false;
  for (const [position, token] of tokensOf(clause).entries()) {
    const word = token.toLowerCase().replace("’", "'");
    if (NEGATIONS.has(word)) isDenied = true;
    else if (ADDITIONS.has(word)) statement.tellsOfAddition = true;
    else if (ABANDONS.has(word) || MOVES.has(word) || CHANGES.has(word)) {
      statement.tellsOfChange ||= word !== "longer" || isDenied;
      isAbandoned ||= ABANDONS.has(word);
      hasMoved ||= MOVES.has(word);
    } else if (STOP_WORDS.has(word) || PREPOSITIONS.has(word)) {
      joint.push(word);
      if (word === "from" || word === "с") isAbandoned ||= hasMoved;
      else if (!/^(of|the|our|от)$/.test(word)) isAbandoned = false;
      if (!/^(the|an?)$/.test(word)) after = word;
    } else if (FILLER.has(word)) joint.push(word);
    else {
      const isName =
        /[_.\d]/.test(token) || /\p{Lu}/u.test(position > 0 || clause.startsWith(":") ? token : token.slice(1));
      for (const term of termsOfWord(NUMBERS.includes(word) ? String(NUMBERS.indexOf(word)) : token)) {
        const isAmount = AMOUNT.test(term) || UNITS.test(word);
        statement.words.push({ term, isAmount, isName, after, joint: joint.join(" "), isDenied });
        if (isAbandoned) statement.abandoned.add(term);
      }
      after = "";
      joint = [];
    }
  }
}

/** An identifier counts once, as a whole. Text without spaces counts by its pairs of characters. */
function termsOfWord(token: string): string[] {
  const terms = termsOfToken(token);
  return /[\u0e00-\uffff]/.test(token)
    ? terms.filter((term) => !isLoneIdeograph(term) || terms.length === 1)
    : terms.slice(-1);
}
