import type { VersionCitation, Word } from "./types.ts";
import { GRAMMAR_WORDS, wordSet } from "./words.ts";

const PACKAGE = "@?[A-Za-z][\\w.:/-]*";
const NUMBER = "v?(\\d{1,4}(?:\\.\\d+){0,3}(?:-(?:alpha|beta|rc|next|canary)[\\w.]*)?)(?:\\.[x*])*(\\+)?";
const JOINED = new RegExp(`^(${PACKAGE})(?:\\[[\\w,-]+\\])?(@[~^]?|==|~=|>=|:(?=\\d+\\.\\d))${NUMBER}$`);
const NAME = new RegExp(`^${PACKAGE}$`);
const VERSION = new RegExp(`^([~^]|==|>=)?${NUMBER}$`);
const LINKS = wordSet("version is at to pinned locked on stays == = >= ~>");
const NOT_PACKAGES =
  wordSet(`line lines port step page issue item version pinned locked stays take takes took use uses using
  least most around section chapter figure status code exit top first last`);
const UNITS =
  /^(?:ms|s|(?:milli)?seconds?|minutes?|hours?|days?|weeks?|times|[kmg]i?b|bytes|percent|files|tests|lines|rows)$/;
const MOST_LINKS = 4;

type VersionShape = Pick<VersionCitation, "name" | "version" | "marking" | "atLeast">;

/** The dependency that the word at `index` names, when a version is joined to it or follows it. */
export function versionAt(words: Word[], index: number): VersionShape | undefined {
  const word = words[index];
  if (!word) return undefined;
  const [, name, operator, joined, plus] = JOINED.exec(word.text) ?? [];
  if (name && joined) return { name, version: joined, marking: "explicit", ...bound(operator === ">=" || !!plus) };
  const [lead, number, of] = [-3, -2, -1].map((step) => words[index + step]?.lower);
  const leading =
    lead === "version" && of === "of" && NAME.test(word.text) ? VERSION.exec(number ?? "")?.[2] : undefined;
  if (leading && !GRAMMAR_WORDS.has(word.lower)) return { name: word.text, version: leading, marking: "likely" };
  if (word.endsClause || GRAMMAR_WORDS.has(word.lower) || NOT_PACKAGES.has(word.lower) || !NAME.test(word.text))
    return undefined;
  let at = index + 1;
  while (at <= index + MOST_LINKS && LINKS.has(words[at]?.lower ?? "")) at++;
  const [written, next, afterNext] = words.slice(at, at + 3);
  const [, sign, version, orMore] = VERSION.exec(written?.text ?? "") ?? [];
  if (!written || !version || (!written.endsClause && UNITS.test(next?.lower ?? ""))) return undefined;
  const links = words.slice(index + 1, at).map(({ lower }) => lower);
  const isMarked = /[.v]/.test(written.text) || sign !== undefined || links.includes("version");
  const orLater = /^(?:or|and) (?:later|newer|above|higher|up)$/.test(`${next?.lower} ${afterNext?.lower}`);
  const isBound = sign === ">=" || links.includes(">=") || !!orMore || orLater;
  return { name: word.text, version, marking: isMarked ? "likely" : "weak", ...bound(isBound) };
}

function bound(isLowerBound: boolean): Pick<VersionShape, "atLeast"> {
  return isLowerBound ? { atLeast: true } : {};
}
