// Compares rules by their words. Hooks import this file, so it stays light.
import { STOP_WORDS } from "../../store/indexes/stop-words.ts";
import { termsOfToken, tokensOf } from "../../store/indexes/terms.ts";
import { alternativesTo } from "../graph/alternatives.ts";

/** Words that make a sentence an instruction, without saying what it is about. */
const FRAME = new Set(
  `always never ever every dont didnt cant shouldnt shouldn't mustn't stop quit avoid use using used prefer make sure keep
   mind remember forget want need needs like think told said say asked ask often now going forward future next time times
   many rule instead rather over ok okay yes yeah oh hey pls lets thanks here anything everything anymore longer still
   really actually already do doing done again get one thing way fine repo project`.split(/\s+/),
);
const DENIES = /^(?:not|no|never|don'?t|shouldn'?t|mustn'?t|stop|quit|avoid|instead|rather|over|without|hate)$/;
const AMERICAN = /\b(?:us|american) (?:english|spelling)/gi;
const BRITISH = /\b(?:uk|british) (?:english|spelling)/gi;
const CLAUSE_END = /[.,;:!?](?:\s|$)|\s[-–—]\s|\b(?:but|because|unless|except)\b/i;
/** The share of a rule's terms that another text must have to say as much. */
const COVERED = 0.65;
/** The shares of their terms that two rules must have in common to be on one matter. */
const OPPOSED = { ofShorter: 0.75, ofLonger: 0.5 };
/** A rule of so few terms is in many a text by chance, so it must be meant in the same way there. */
const FEW_TERMS = 2;

/** A rule's telling terms, each with whether it is ruled out. */
export type Gist = Map<string, boolean>;

export function gistOf(text: string): Gist {
  const gist: Gist = new Map();
  for (const clause of text
    .replaceAll("’", "'")
    .replace(AMERICAN, "american spelling")
    .replace(BRITISH, "british spelling")
    .split(CLAUSE_END)) {
    let isDenied = false;
    for (const token of tokensOf(clause)) {
      const word = token.toLowerCase();
      if (DENIES.test(word)) isDenied = true;
      else if (!STOP_WORDS.has(word) && !FRAME.has(word)) {
        for (const term of termsOfToken(token)) gist.getOrInsert(term, isDenied);
      }
    }
  }
  return gist;
}

/** Whether `other` says all that `rule` does, or nearly. */
export function covers(other: Gist, rule: Gist): boolean {
  if (rule.size === 1 && other.size > FEW_TERMS) return false;
  const agrees = (term: string): boolean => rule.size > FEW_TERMS || rule.get(term) === other.get(term);
  const shared = sharedBy(rule, other).filter(agrees).length;
  return (
    shared > 0 &&
    shared >= Math.max(COVERED * rule.size, Math.min(rule.size, FEW_TERMS + 1)) &&
    !areContrary(rule, other)
  );
}

/** A quick test that spares stemming most of a long file. A stem, less its last letter, begins the word. */
export function mayCover(lowerCaseText: string, rule: Gist): boolean {
  return (
    [...rule.keys()].filter((term) => lowerCaseText.includes(term.slice(0, -1))).length >= (COVERED * rule.size) / 1.5
  );
}

/** "Squash merges" and "never squash merges"; "install with npm" and "install with pnpm". */
export function areContrary(one: Gist, other: Gist): boolean {
  if (replaces(one, other) || replaces(other, one)) return true;
  const shared = sharedBy(one, other);
  const onlyAskedBy = (gist: Gist): string[] => askedBy(gist).filter((term) => !shared.includes(term));
  const swapped = onlyAskedBy(one).filter((term) =>
    alternativesTo(term).some((rival) => onlyAskedBy(other).includes(rival)),
  );
  const least = Math.max(
    OPPOSED.ofShorter * Math.min(one.size, other.size),
    OPPOSED.ofLonger * Math.max(one.size, other.size),
  );
  if (shared.length + swapped.length < least) return false;
  const flipped = shared.filter((term) => one.get(term) !== other.get(term));
  // "Rebase, don't merge" and "don't merge without a rebase" differ in one denial, and agree.
  const isDeniedByBoth = shared.some((term) => one.get(term) && other.get(term));
  return swapped.length > 0 || (flipped.length > 0 && !isDeniedByBoth);
}

/** "Use poetry instead of uv" replaces a rule that asks for uv alone, whatever else each rules out. */
function replaces(one: Gist, other: Gist): boolean {
  const [rival = "", another] = askedBy(one);
  const [tool = "", more] = askedBy(other);
  return !another && !more && one.get(tool) === true && alternativesTo(tool).includes(rival);
}

function askedBy(gist: Gist): string[] {
  return [...gist.keys()].filter((term) => !gist.get(term));
}

function sharedBy(one: Gist, other: Gist): string[] {
  return [...one.keys()].filter((term) => other.has(term));
}
