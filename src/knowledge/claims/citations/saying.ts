// What a sentence says of a symbol, which decides what change to the symbol matters.
import type { Saying, Word } from "./types.ts";
import { GRAMMAR_WORDS, wordSet } from "./words.ts";

/** Words that may stand between a name and its verb: "the `send` method of `Client` in a.ts retries". */
const ATTACHED = wordSet(`function method class struct interface enum trait type macro constant variable helper hook
  component decorator constructor handler property field in of on from the package module file also itself`);
const PLACING = wordSet(`lives live sits resides comes come exists moved belongs defined declared implemented located
  exported found kept provided available re-exported`);
const HOLDING = wordSet("has holds contains defines exports declares lists implements provides handles covers files");
/** How many words on each side of a name are read. */
const REACH = 16;
const MOST_TRAILING_WORDS = 4;
const COPULA = wordSet("is are was were");
const MODAL = /^(?:must|will|can|cannot|may|should|never|always|only|just|still|does|do|has|have|\w+n['’]t|\w+ly)$/;
const POINTING = wordSet("see use uses using prefer call import via through with extend implement named called is are");

export function sayingAbout(words: Word[], index: number): Saying {
  let at = index + 1;
  const isAttached = (word: Word | undefined): boolean =>
    word !== undefined &&
    (word.isCode || word.isCall || /[/.]/.test(word.text) || /^\p{Lu}/u.test(word.text) || ATTACHED.has(word.lower));
  while (at < index + REACH && (isAttached(words[at]) || (words[at]?.lower === "and" && words[at + 1]?.isCode))) at++;
  // In "the `Json` extractor ignores it", a noun comes between the name and its verb.
  const hasNoun =
    /^(?:the|our)$/.test(words[index - 1]?.lower ?? "") && !words[at - 1]?.endsClause && !words[at]?.endsClause;
  if (
    hasNoun &&
    !isVerb(words[at]?.lower ?? "") &&
    !GRAMMAR_WORDS.has(words[at]?.lower ?? "") &&
    isVerb(words[at + 1]?.lower ?? "")
  )
    at++;
  const isRelative = words[at]?.lower === "which";
  if (isRelative) at++;
  const [verb = "", next = ""] = words.slice(at, at + 2).map(({ lower }) => lower);
  // "`ThemeToggle` - light/dark toggle" is a label.
  const last = words[at - 1];
  const isLabel = /^[-–—:=→]/.test(verb) || (last?.endsClause && !last.opensAside && !last.isCall && !isRelative);
  if (!isLabel && verb) {
    if (PLACING.has(verb)) return "place";
    // "`Pool` is the class for connections" names it, and "`Pool` is lazy" describes it.
    if (COPULA.has(verb))
      return PLACING.has(next) || /^(?:in|at|under|the|our|an?|where|used|for)$/.test(next) ? "place" : "behaviour";
    if (isVerb(verb)) return "behaviour";
  }
  const earlier = words.slice(Math.max(index - REACH, 0), index);
  const before = earlier.filter((word) => !isAttached(word) && !/^[-*+\d.]+$|^(?:an?|and|or)$/.test(word.lower));
  const lead = earlier.findLast(({ lower }) => !/^(?:the|an?|our|private|new)$/.test(lower));
  // "Invoices are rounded in `total`" says what it does, and "the logic lives in `total`" does not.
  if (lead && before.length > 0 && /^(?:in|inside|by)$/.test(lead.lower)) {
    const verb = earlier[earlier.lastIndexOf(lead) - 1]?.lower ?? "";
    return PLACING.has(verb) || COPULA.has(verb) || /^(?:handled|owned|managed)$/.test(verb) ? "place" : "behaviour";
  }
  const standsAlone =
    (before.length === 0 || lead?.endsClause) && (isLabel || words.length - at <= MOST_TRAILING_WORDS);
  return standsAlone || POINTING.has(lead?.lower ?? "") ? "place" : "mention";
}

/** Whether the file or command at `index` is the subject of a verb that tells what it does, and not just what is in it. */
export function describes(words: Word[], index: number): boolean {
  const verb = words[index + 1]?.lower ?? "";
  return isVerb(verb) && !words[index]?.endsClause && !COPULA.has(verb) && !PLACING.has(verb) && !HOLDING.has(verb);
}

function isVerb(word: string): boolean {
  return MODAL.test(word) || COPULA.has(word) || (/[^s]s$|sses$/.test(word) && !GRAMMAR_WORDS.has(word));
}
