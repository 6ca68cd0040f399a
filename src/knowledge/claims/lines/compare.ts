// What became of a claim's lines in a file that has changed.

import { languageOf } from "../../code/parse/languages.ts";
import { linesOf, type SourceLine, tokensOf } from "../lookup/source-lines.ts";
import type { Candidate } from "./candidates.ts";
import type { Evidence, TiedTerm } from "./evidence.ts";
import { type Passage, type Probe, passagesIn } from "./passage.ts";
import { contextHashes, hashesIn, hashOf, hashOfLine, isSignificant, overlap, tokenHashes } from "./prints.ts";
import { quantitiesIn, ratioOf } from "./quantity.ts";
import { safeTokenHashes } from "./record.ts";
import { isDistinctive, matcherOf } from "./term.ts";

/** The share of its former score with which a passage still bears the note out, and with which it may. */
export const KEPT = { whole: 0.88, part: 0.62 };
/** How alike two lines must be, apart from the value, to be the same line, and by how much one must beat another. */
const SAME_LINE = { least: 0.6, margin: 0.08 };
const NUMERIC = /^v?\d|-\d/;
/** A line that gives one number a name, and has nothing else to lose. */
const ONE_SETTING = /^[^=(,]*[=:] *["']?\d[\w.* ]*["']?[,;]?$/;
const MOST_WRAPPED = 12;

const OPPOSITES = new Map(
  ["true false", "True False", "on off", "yes no"].flatMap((pair): [string, string][] => {
    const [one = "", other = ""] = pair.split(" ");
    return [
      [one, other],
      [other, one],
    ];
  }),
);

export interface Replacement {
  line: number;
  /** What the line calls the value, such as its key. */
  label?: string;
  now: string;
}

interface Swap extends Replacement {
  was: string;
}

export interface Comparison {
  /** The lines and those around them are as they were, comments and layout apart. */
  isUntouched: boolean;
  /** The lines that had the note's terms are still there. */
  hasCore: boolean;
  /** No line with a literal has changed in anything else that the note might be about. */
  isWhole: boolean;
  /** In a config file, a literal now stands under other keys, and may be the twin of a setting that is gone. */
  isUnderOtherKey: boolean;
  /** The list or block that the passage is in has new lines. */
  hasGrown: boolean;
  /** A line that had the note's terms is the same, but for the word or the amount that it sets something to. */
  swap?: Swap;
  /** Where the terms stand together now, and the share of their former score that they have there. */
  passage?: Passage;
  kept: number;
  /** The literals that are no longer with their subject. */
  lost: { term: TiedTerm; replacement?: Replacement }[];
}

export function probesOf({ terms }: Evidence): Probe[] {
  return terms.map((term) => ({ ...term, ...matcherOf(term) }));
}

/** The line that stands where the claim's did, counted from 1. */
export function whereNow(evidence: Evidence, path: string, text: string): number {
  const lines = linesOf(path, text);
  const { lost, passage } = compare(evidence, { path, lines: () => lines });
  const found = lost.find(({ replacement }) => replacement)?.replacement?.line ?? passage?.centre;
  return (found ?? passagesIn(path, lines, probesOf(evidence))[0]?.centre ?? evidence.line - 1) + 1;
}

export function compare(evidence: Evidence, file: Pick<Candidate, "path" | "lines">): Comparison {
  const lines = file.lines().map((line) => respelled(evidence, line));
  const probes = probesOf(evidence);
  const hashes = lines.filter(isSignificant).map(hashOfLine);
  const literals = evidence.terms.flatMap((term, index) => (term.print === undefined ? [] : { term, index }));
  const lost: Comparison["lost"] = [];
  const found: Passage[] = literals.length > 0 ? [] : passagesIn(file.path, lines, probes).slice(0, 1);
  let [isWhole, isUnderOtherKey] = [true, false];
  let rescaled: Swap | undefined;
  for (const { term, index } of literals) {
    const holders = passagesIn(file.path, lines, probes, index);
    const likeness = likenessTo(term, evidence, lines);
    const held = Math.max(0, ...holders.map(({ centre }) => likeness(centre)));
    const rival = held < 1 - SAME_LINE.margin ? replacementOf(term, evidence, lines, likeness, held) : undefined;
    const [best] = holders;
    const isWithSubject =
      best && (held >= SAME_LINE.least || isDistinctive(term) || best.score >= KEPT.part * evidence.score);
    // A name that gave way to a constant is still nearby, with its subject.
    const isOusted =
      rival &&
      (term.type === "number" ||
        (best?.score ?? 0) < (resembles(rival.now, term.text) ? KEPT.whole : KEPT.part) * evidence.score);
    if (!best || !isWithSubject || isOusted) {
      lost.push({ term, replacement: rival });
      continue;
    }
    found.push(best);
    const { centre } = holders.find((each) => likeness(each.centre) === held) ?? best;
    isWhole &&= keepsTokens(term, evidence, lines, centre);
    const context = contextHashes(lines, centre);
    isUnderOtherKey ||= !languageOf(file.path) && hashesIn(term.under).some((hash) => !context.includes(hash));
    rescaled ??= rescaledAt(term, lines, centre);
  }
  const [passage] = found.sort((a, b) => b.score - a.score);
  const kept = (passage?.score ?? 0) / evidence.score;
  return {
    isUntouched: lost.length === 0 && ` ${hashes.join(" ")} `.includes(` ${hashesIn(evidence.block).join(" ")} `),
    hasCore: hashesIn(evidence.core).every((hash) => hashes.includes(hash)),
    hasGrown: passage !== undefined && hasGrown(evidence, lines, passage.centre),
    isWhole,
    isUnderOtherKey,
    swap:
      rescaled ??
      (passage &&
        swappedNear(
          passage,
          hashesIn(evidence.core).filter((hash) => !hashes.includes(hash)),
          evidence.terms,
          lines,
        )),
    passage,
    kept,
    lost,
  };
}

function keepsTokens(term: TiedTerm, { block }: Evidence, lines: SourceLine[], centre: number): boolean {
  if (term.type === "number" && ONE_SETTING.test(lines[centre]?.code ?? "")) return true;
  const old = hashesIn(block);
  // A formatter may have spread it over the new lines around it.
  const isOld = (line: SourceLine): boolean => isSignificant(line) && old.includes(hashOfLine(line));
  const first = lines.slice(0, centre).findLastIndex(isOld) + 1;
  const end = lines.findIndex((line, at) => at > centre && isOld(line));
  const now = lines
    .slice(Math.max(first, centre - MOST_WRAPPED), Math.min(end < 0 ? Infinity : end, centre + MOST_WRAPPED))
    .flatMap(safeTokenHashes);
  const before = hashesIn(term.print);
  const own = tokensOf(lines[centre]?.code ?? "");
  const added = own.filter((token) => !before.includes(hashOf(token)));
  const { pattern } = matcherOf(term);
  // Beside a new number, or in a new order, the old one may mean something else.
  const order = [...new Set(own.filter((token) => NUMERIC.test(token)).map(hashOf))].filter((hash) =>
    before.includes(hash),
  );
  const isReordered = order.join() !== before.filter((hash) => order.includes(hash)).join();
  if (term.type === "number" && (isReordered || added.some((token) => /^\d/.test(token) && !pattern.test(token))))
    return false;
  // "Node 20" holds from 20.11 to 20.18, though the line then lacks its old token.
  return before.filter((hash) => !now.includes(hash)).length <= Number(added.some((token) => pattern.test(token)));
}

/** The quantities on a line that has nothing else which the term's line lacked. */
function quantitiesInPlaceOf({ print, quantity }: TiedTerm, code: string): string[] {
  return (quantity ? quantitiesIn(code) : []).filter((each) =>
    tokensOf(code.replace(each, " ")).every((token) => hashesIn(print).includes(hashOf(token))),
  );
}

/** Puts the old spelling back where only that has changed, as from `120` to `2 * 60`. */
function respelled({ terms }: Evidence, line: SourceLine): SourceLine {
  for (const term of terms) {
    const { quantity = "" } = term;
    const same = quantitiesInPlaceOf(term, line.code).find((each) => ratioOf(each, quantity) === 1);
    // As versions, 3.10 is not 3.1, and 5.0 is not 5.
    if (same && !/\d\.\d/.test(`${same} ${quantity}`)) return { ...line, code: line.code.replace(same, quantity) };
  }
  return line;
}

/** The number is still on its line, and nothing there is new but its unit or its factors. */
function rescaledAt(term: TiedTerm, lines: SourceLine[], line: number): Swap | undefined {
  const { quantity: was = "" } = term;
  const code = lines[line]?.code ?? "";
  if (quantitiesIn(code).includes(was)) return undefined;
  const { pattern } = matcherOf(term);
  const now = quantitiesInPlaceOf(term, code).find((each) => pattern.test(each) && (ratioOf(each, was) ?? 1) !== 1);
  return now ? { line, now, was, label: labelOf(code, now) } : undefined;
}

/** A line that differs from one of the `changed` in a single word: a switch, or one of the note's words that it had. */
function swappedNear({ hits }: Passage, changed: string[], terms: TiedTerm[], lines: SourceLine[]): Swap | undefined {
  const gone = terms.filter(({ type }, index) => type === "word" && !hits[index]).map(({ text }) => text);
  for (const line of hits.flatMap((hit) => (hit?.isCode ? hit.line : []))) {
    const code = lines[line]?.code ?? "";
    const tokens = tokensOf(code);
    let from = 0;
    for (const [at, now] of tokens.entries()) {
      from = code.indexOf(now, from) + now.length;
      const label = labelOf(code, now, from - now.length);
      // Of several settings on a line, only one that the note names matters.
      const isMeant = !label || !/,./.test(code) || terms.some((term) => matcherOf(term).pattern.test(label));
      const was = [(isMeant && OPPOSITES.get(now)) || [], label ? gone : []]
        .flat()
        .find((word) => changed.includes(hashOf(tokens.with(at, word).join(" "))));
      if (was) return { line, now, was, label };
    }
  }
  return undefined;
}

/** Whether the passage's own line has gained words, or the list that it is an item of has gained lines. */
function hasGrown({ block, listing }: Evidence, lines: SourceLine[], centre: number): boolean {
  const before = hashesIn(block);
  const isNew = (line: SourceLine | undefined): boolean =>
    line !== undefined && isSignificant(line) && !before.includes(hashOfLine(line));
  const had = hashesIn(listing);
  const now = tokenHashes(lines[centre]);
  if (isNew(lines[centre]) && now.length > had.length && had.every((hash) => now.includes(hash))) return true;
  const parent = lines[centre]?.parent ?? -1;
  const siblings = lines.filter((line) => isSignificant(line) && line.parent === parent);
  const old = siblings.filter((line) => !isNew(line));
  return (
    parent >= 0 &&
    old.length > 1 &&
    old.length < siblings.length &&
    siblings.length <= before.length + 3 &&
    !siblings.some(({ code }) => /^\w+\s+\w/.test(code))
  );
}

/** How much a line is like the one that had the literal, whatever value it has: by its own tokens and its place. */
function likenessTo(term: TiedTerm, { block }: Evidence, lines: SourceLine[]): (index: number) => number {
  const before = hashesIn(term.print);
  const under = hashesIn(term.under);
  const neighbours = hashesIn(block);
  const { pattern } = matcherOf(term);
  return (index) => {
    const line = lines[index];
    if (!line) return 0;
    const now = tokenHashes(line);
    const shared = now.filter((hash) => before.includes(hash)).length;
    // One token on each side is the value, which is not held against the line.
    const values = pattern.test(line.code) ? 1 : 0;
    const others = Math.max(before.length, now.length) - 1;
    if (others > 0 && shared - values <= 0) return 0;
    const near = [
      lines.slice(Math.max(index - 6, 0), index).findLast(isSignificant),
      lines.slice(index + 1, index + 7).find(isSignificant),
    ];
    const beside = near.filter((each) => !each || neighbours.includes(hashOfLine(each))).length / near.length;
    const place = 0.65 * overlap(under, contextHashes(lines, index)) + 0.35 * beside;
    return others > 0 ? 0.55 * Math.min((shared - values) / others, 1) + 0.45 * place : place;
  };
}

/** The new line that stands where the literal's did, if it is more like that than any line that has the literal. */
function replacementOf(
  term: TiedTerm,
  { block }: Evidence,
  lines: SourceLine[],
  likeness: (index: number) => number,
  held: number,
): Replacement | undefined {
  const before = hashesIn(term.print);
  const old = hashesIn(block);
  const { pattern } = matcherOf(term);
  let best: (Replacement & { likeness: number }) | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line.code || pattern.test(line.code)) continue;
    const score = likeness(index);
    if (score < Math.max(SAME_LINE.least, held + SAME_LINE.margin) || score <= (best?.likeness ?? 0)) continue;
    if (old.includes(hashOfLine(line))) continue;
    const tokens = tokensOf(line.code);
    const isValue = (token: string): boolean =>
      !before.includes(hashOf(token)) && (term.type === "number" ? NUMERIC.test(token) : /\p{L}/u.test(token));
    const values = [...new Set(tokens.filter(isValue))];
    // Of several new words, only one that resembles the old can be said to stand for it.
    const now =
      values.length === 1 ? values[0] : values.find((value) => term.type !== "number" && resembles(value, term.text));
    if (now && (term.type === "number" || resembles(now, term.text) || labelOf(line.code, now)))
      best = { line: index, label: labelOf(line.code, now), now, likeness: score };
  }
  return best;
}

/** The key, variable or flag that a value is given to, as in `timeout: 30`, `MAX: u8 = 30`, `--timeout 30` and `PORT ?? 30`. */
function labelOf(code: string, value: string, at = code.indexOf(value)): string | undefined {
  const before = code.slice(0, at);
  return /([A-Za-z_][\w.-]*)["']?(?:(?:: ?[\w.]+)? ?:?=|:) *["'[~^>=]*$|(--[\w-]+) $|\b([A-Z][A-Z\d_]+)(?:["'\])]* (?:\?\?|\|\|) |["'], |:-)["']?$/
    .exec(before)
    ?.slice(1)
    .find(Boolean);
}

/** Whether two names share a part, or are both written as variables of the environment are. */
function resembles(a: string, b: string): boolean {
  if ([a, b].every((name) => /^[A-Z]+(?:_[A-Z\d]+)+$/.test(name))) return true;
  const other = b.toLowerCase();
  return [...a.toLowerCase().matchAll(/(?=([a-z\d]{4}))/g)].some(([, part = ""]) => other.includes(part));
}
