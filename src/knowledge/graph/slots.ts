// Finds the places in a statement that hold one value at a time, by its grammar. A project deploys on one host, whatever
// the host is called, but supports many databases.
import { termsOf } from "../../store/indexes/terms.ts";
import type { Statement, Word } from "./statement.ts";

const MAX_VALUE_WORDS = 4;

/** Stemmed on first use, so that loading this file costs nothing. */
function lazyTerms(list: string): (word: Word | undefined) => boolean {
  let terms: Set<string> | undefined;
  return (word) => {
    terms ??= new Set(termsOf(list));
    return word !== undefined && terms.has(word.term);
  };
}

/** Verbs that give a thing its one place, owner or tool. */
const settles = lazyTerms(`deploy host run live store keep kept save persist cache track base locate define configure
  ship push upload report route send sent serve deliver handle manage own maintain lead led process power provide
  build built write written make made implement compile bundle generate render draw drawn style format lint
  sign hash encrypt encode validate parse authenticate monitor provision schedule license`);
/** Verbs and adjectives that are true of many things at once. */
const admits = lazyTerms(`support accept allow offer available compatible work integrate connect talk depend rely
  import export understand evaluate consider compare fail crash`);
/** Occasions, environments and operating systems say when or where a statement holds, and several can. */
const isCircumstance = lazyTerms(`monday tuesday wednesday thursday friday saturday sunday weekday weekend night
  merge push commit tag release demand request schedule startup save error failure success time parallel order
  production prod staging development dev preview ci linux windows macos ios android`);
/** "Note: …" and "Bug: …" head many notes. */
const isHeading = lazyTerms(
  `note todo fixme bug issue error idea tip warning gotcha question reminder see example
  decision preference rule goal done fixed blocked`,
);

/** Prepositions that mean the same before a name. */
const SAME_AS: Record<string, string> = { to: "on", at: "on", via: "through", using: "with" };
const PREPOSITION = /^(on|to|at|in|as|by|with|using|via|through|under)( the)?$/;
/** What can be, or once was, rules out nothing else. */
const UNSETTLED = /\b(can|could|may|might|was|were|some)\b/;

export interface Slot {
  /** How the value is tied to the rest: a preposition, `is` or `use`. */
  tie: string;
  value: Word[];
  /** The terms of the statement's other words. */
  frame: Set<string>;
}

export function slotsOf({ words, tellsOfEvent }: Statement): Slot[] {
  if (tellsOfEvent || words.some(({ joint, isDenied }) => isDenied || UNSETTLED.test(joint))) return [];
  return words.flatMap((first, start) => {
    // Amounts have a rule of their own.
    if (first.isAmount || (start > 0 && first.joint === "")) return [];
    const next = words.findIndex(({ joint }, position) => position > start && joint !== "");
    const end = next < 0 ? words.length : next;
    const [before, value, after] = [words.slice(0, start), words.slice(start, end), words.slice(end)];
    const tie = value.length <= MAX_VALUE_WORDS && !value.every(isCircumstance) && tieOf(before, value, after);
    return tie ? [{ tie, value, frame: new Set([...before, ...after].map(({ term }) => term)) }] : [];
  });
}

function tieOf(before: Word[], value: Word[], [next]: Word[]): string | undefined {
  const joint = value[0]?.joint ?? "";
  const isName = value.some((word) => word.isName);
  // "Clerk is our auth provider"
  if (before.length === 0 && joint === "") return /^is (our|the)$/.test(next?.joint ?? "") ? "is" : undefined;
  // "We use Clerk for sign-in"
  if (/\buses?$/.test(joint)) return /^(for|as)\b/.test(next?.joint ?? "") ? "use" : undefined;
  if (admitsMany(before)) return undefined;
  // "Hosting: Render"
  if (joint === ":") return before.length <= 2 && !next && !before.some(isHeading) ? "is" : undefined;
  // "Our CI is Buildkite". An ordinary word there is a quality, of which a thing has many.
  const copula = /^(?:is|are)(?: (in|at|on))?$/.exec(joint);
  if (copula) return isName && before.length > 0 ? (copula[1] ?? "is") : undefined;
  // "We deploy on Render", "We host the docs on Netlify"
  const [, preposition, article] = PREPOSITION.exec(joint) ?? [];
  if (!preposition || (article && !isName) || !settles(verbOf(before))) return undefined;
  return SAME_AS[preposition] ?? preposition;
}

/** The word after "we" or "is", else an order's first word, else the last. */
function verbOf(words: Word[]): Word | undefined {
  const marked = words.findLast(({ joint }) => /\b(we|is|are|be|gets?)( always| currently)?$/.test(joint));
  return marked ?? (/^(the|our|all)$/.test(words[1]?.joint ?? "") ? words[0] : words.at(-1));
}

/** Whether these words lead up to one of many: "We support", "It is compatible with". */
export function admitsMany(before: Word[]): boolean {
  return admits(verbOf(before));
}

/** Whether the two statements say the same but for the value in one slot. */
export function refillsSlot(older: Statement, newer: Statement): boolean {
  const slots = slotsOf(newer);
  return slotsOf(older).some((was) => slots.some((is) => isSameSlot(was, is) && areRivals(was, is)));
}

function isSameSlot(one: Slot, other: Slot): boolean {
  return one.tie === other.tie && one.frame.symmetricDifference(other.frame).size === 0;
}

function areRivals(one: Slot, other: Slot): boolean {
  const differs = ({ value }: Slot, { value: others }: Slot): boolean =>
    value.some(({ term }) => !others.some((word) => word.term === term));
  // "Postgres" and "Postgres 16" are one value.
  if (!differs(one, other) || !differs(other, one)) return false;
  const isNamed = ({ value }: Slot): boolean => value.some(({ isName }) => isName);
  if (/^(is|use)$/.test(one.tie) && !isNamed(one) && !isNamed(other)) return false;
  // Names are often typed in lower case, but a phrase of ordinary words is a description.
  return [one, other].every((slot) => slot.value.length === 1 || isNamed(slot));
}
