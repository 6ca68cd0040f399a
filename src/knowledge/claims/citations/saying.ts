// What a sentence says of a symbol, which decides what change to the symbol matters.
import type { Saying, Word } from "./types.ts";
import { GRAMMAR_WORDS, wordSet } from "./words.ts";

/** Words that may stand between a name and its verb: "the `send` method of `Client` in a.ts retries". */
const ATTACHED = wordSet(`function method class struct interface enum trait type macro constant variable helper hook
  component decorator constructor handler property field in of on from the package module file also itself`);
const PLACING = wordSet(`lives live sits resides comes come exists moved belongs defined declared implemented located
  exported found kept provided available re-exported`);
const COPULA = wordSet("is are was were");
const MODAL = /^(?:must|will|can|cannot|may|should|never|always|only|does|do|has|have|\w+n['’]t|\w+ly)$/;
const POINTING = wordSet("see use uses using prefer call import via through with extend implement named called is are");

export function sayingAbout(words: Word[], index: number): Saying {
  let at = index + 1;
  const isAttached = (word: Word | undefined): boolean =>
    word !== undefined &&
    (word.isCode || word.isCall || /[/.]/.test(word.text) || /^\p{Lu}/u.test(word.text) || ATTACHED.has(word.lower));
  while (isAttached(words[at]) || (words[at]?.lower === "and" && words[at + 1]?.isCode)) at++;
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
    if (MODAL.test(verb) || (/[^s]s$|sses$/.test(verb) && !GRAMMAR_WORDS.has(verb))) return "behaviour";
  }
  const before = words
    .slice(0, index)
    .filter((word) => !isAttached(word) && !/^[-*+\d.]+$|^(?:an?|and|or)$/.test(word.lower));
  const lead = words.slice(0, index).findLast(({ lower }) => !/^(?:the|an?|our|private|new)$/.test(lower));
  // "Invoices are rounded in `total`" says what it does.
  if (before.length > 0 && /^(?:in|inside|by)$/.test(lead?.lower ?? "")) return "behaviour";
  return before.length === 0 || POINTING.has(lead?.lower ?? "") || lead?.endsClause ? "place" : "mention";
}
