// Which of the things that a passage names it relies on. A note's writer is told what was anchored, and can correct it.
// Nobody does that for the hundreds of statements in a document, so a match that may be chance makes no claim.
import { basename } from "node:path";
import { skipReasonByName } from "../../code/file-rules.ts";
import type { MentionFilter } from "../anchoring/read-claims.ts";
import { withoutWarnings } from "../citations/advice.ts";
import { lastPart } from "../claim.ts";
import { CLAIM_KINDS, type Claim } from "../kinds/all.ts";
import type { VersionClaim } from "../kinds/version.ts";
import { assertionsOf } from "../lines/assertions.ts";
import { trustIn } from "../lines/candidates.ts";
import type { LinesClaim, LinesMention } from "../lines/evidence.ts";
import { packagesIn } from "./lost-names.ts";
import type { Passage } from "./passage.ts";

/** From such a word to the end of its bracket or sentence. */
const EXAMPLE =
  /\b(?:e\.g\b|for (?:example|instance)|examples?\b[\w ]{0,20}:|naming\b|such as|like\b)(?:`[^`]*`|[^)`])*/gi;
const CONDITION = /\b(?:if|when|whether)\b.{0,120}\b(?:exists?|found|present)\b/i;
const DATES_A_FEATURE = {
  before: /(?:\(|\b(?:since|from|before|after|until|as of|(?:new|added|introduced|removed) in) )`?$/i,
  after: /^[\w.+`]* (?:\w+ )?(?:features?|introduce[ds]|add(?:s|ed)|remove[ds]|deprecate[ds]|change[ds]|syntax)\b/i,
};
const SCRIPT = /\.(?:ba|z|fi)?sh$|(?:^|\/)\.github\//;
const CONFIG = /\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|properties|xml|sql)$/;
const VARIABLE = /^[A-Z\d_]+$/;
/** A number is said of a symbol only if it stands within this many characters of it. */
const NEAR = 60;

export interface Meaning {
  passage: Passage;
  /** The text without its examples and what it warns against, neither of which has to exist. */
  asserted: string;
  /** Its names that the code has lost. */
  lost: Set<string>;
  /** The packages that it may name, and that the code does not speak of. */
  unused: string[];
  /** The values that it gives, as they are written. */
  numbers: string[];
}

export function meaningOf(passage: Passage, lost: string[], absent: Set<string>): Meaning {
  const { form, text } = passage;
  const asserted = form === "prose" ? withoutWarnings(text.replace(EXAMPLE, "")) : text;
  // The numbers of a command are its reader's choice.
  const terms = form === "prose" ? assertionsOf(asserted).flatMap((each) => each.terms) : [];
  // A higher number does not contradict "10+".
  const numbers = terms.flatMap(({ type, word }) => (type === "number" && !word.endsWith("+") ? word : []));
  // Some package is named after almost any word, such as "context" or "mock".
  const unused = packagesIn(asserted).filter(
    (name) => /[-/]/.test(name) || (absent.has(name) && absent.has(name.toLowerCase())),
  );
  return { passage, asserted, numbers, unused, lost: new Set(lost.filter((name) => asserted.includes(name))) };
}

/** Leaves out the symbols, packages and lines that can give no finding, since those are slow to anchor. */
export function worthAnchoring({ asserted, lost, unused, numbers }: Meaning): MentionFilter {
  return (kind, mention) => {
    if (kind === CLAIM_KINDS.lines) {
      const { pivot } = mention as LinesMention;
      return pivot !== undefined && (pivot.type === "number" ? numbers.includes(pivot.word) : lost.has(pivot.text));
    }
    if (kind === CLAIM_KINDS.dependency) return "isAbsent" in mention || unused.includes(mention.cited);
    const name = lastPart(mention.cited);
    if (kind !== CLAIM_KINDS.symbol || lost.has(name)) return true;
    const at = asserted.search(new RegExp(`${RegExp.escape(name)}(?:[\`(]|(?<=_\\w+))`));
    return at >= 0 && numbers.some((each) => asserted.slice(Math.max(at - NEAR, 0), at + NEAR).includes(each));
  };
}

export function isMeant(claim: Claim, meaning: Meaning): boolean {
  const { passage, lost, numbers } = meaning;
  const { cited } = claim;
  const [target] = claim.targets;
  if (!target) return false;
  switch (claim.kind) {
    case "symbol":
      // Some class has a field of almost any name, so a member in lower case must be marked as code.
      if (/\.[a-z_]+$/.test(target.symbol ?? "") && !isMarkedAsCode(lastPart(cited), passage.text)) return false;
      return lost.has(lastPart(cited)) || numbers.some((each) => Number.parseFloat(each) === Number(target.value));
    case "version":
      return isVersionInUse(claim, meaning.asserted);
    case "path":
      return isNeeded(cited, meaning);
    case "lines":
      if (trustIn(target.path, passage.text) < 1) return false;
      if (lost.has(cited)) return isOwnName(cited, target.path, passage.text);
      return !claim.isLoose && hasSubject(claim);
    default:
      return true;
  }
}

function isMarkedAsCode(name: string, text: string): boolean {
  return text.includes(`${name}(`) || text.split("`").some((part, at) => at % 2 === 1 && part.includes(name));
}

/** A single digit stands beside any one word somewhere. */
function hasSubject({ cited, terms }: LinesClaim): boolean {
  const others = terms.filter(({ type }) => type !== "number");
  return others.length > (cited.length > 1 || others[0]?.type !== "word" ? 0 : 1);
}

/** "Use `os.Root` (Go 1.24)" and "new in React 19" date a feature, and stay true after an upgrade. */
function isVersionInUse({ name, version }: VersionClaim, text: string): boolean {
  const at = text.search(new RegExp(`${RegExp.escape(name)}\\W{1,4}v?${RegExp.escape(version)}`, "i"));
  if (at < 0) return text.includes(version);
  const after = text.slice(text.indexOf(version, at) + version.length);
  return !DATES_A_FEATURE.before.test(text.slice(Math.max(at - NEAR, 0), at)) && !DATES_A_FEATURE.after.test(after);
}

function isNeeded(path: string, { passage: { text }, asserted }: Meaning): boolean {
  // A lock file is named to tell one package manager from another.
  if (CONDITION.test(text) || skipReasonByName(path) === "lockfile") return false;
  // In "the Chart.js wrapper" the name is a product's, though a file may have it too.
  if (new RegExp(`\\bthe ${RegExp.escape(path)} (?!file|script|module|config|in |to |for |and )[a-z]`).test(text))
    return false;
  return text.includes(`/${basename(path)}`) || asserted.includes(basename(path));
}

/** Whether a name that the file at `place` has, but does not define, is the project's own. */
function isOwnName(name: string, place: string, text: string): boolean {
  // The reader's own shell script may have a variable of any name.
  if (VARIABLE.test(name)) return !text.includes(`${name}=$(`) && !new RegExp(`[ "=/]\\$\\{?${name}`).test(text);
  // Scripts and workflows are full of the flags and fields of other programs.
  if (SCRIPT.test(place)) return false;
  const isSource = !CONFIG.test(place);
  if (name.startsWith("-")) return isSource;
  // Source also has the options of libraries and its local variables, so it counts only if the text points to it.
  return (!isSource && isMarkedAsCode(name, text)) || text.includes(basename(place));
}
