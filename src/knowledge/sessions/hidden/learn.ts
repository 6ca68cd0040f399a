// Extracts the values to hide from secrets, private spans and secret files.
import { unescape as decodePercents } from "node:querystring";
import { splitPrivate } from "../../../base/redact/private.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { isCommonTerm, isCommonWord, isEverydayWord } from "./common-words.ts";
import { type HiddenValue, UNSPACED } from "./values.ts";

/** A word, or several joined by punctuation: `db-7.internal`, `dana@example.invalid`, `182,000`. */
const TOKEN = /[\p{L}\p{N}\p{M}]+(?:(?:[-_./@+]|(?<=\d)[,:](?=\d))[\p{L}\p{N}\p{M}]+)*/gu;
/** A telephone, card or account number that is written in groups. */
const GROUPED_NUMBER = /\d{2,6}(?:[ ()-]{1,2}\d{2,6}){1,7}/g;
const NAME_OF_TWO_WORDS = /(?<![\p{L}\p{N}])(?=(\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+))/gu;
/** A word capitalised in mid-sentence counts as a name, as in "ask Mark". A few count as names in any position. */
const NAME_OF_ONE_WORD = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}(?!\p{L})|\b(?:Bill|Chase|Drew|Mark)\b/gu;
/** A line of a settings file, also as a diff or a numbered listing shows it. */
const SETTING =
  /^[ \t\d→+"'-]{0,40}(?:export )?([A-Za-z_][\w.-]{0,80})["']? ?[=:] {0,40}["']?([^\s"'][^\n\r"']{3,299}?)["',]{0,3}(?: {1,40}#.*)?$/gm;
const NAME_OF_A_SECRET = /(?:^|[_.-])(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|pin)$/i;

/** This many consecutive words of a private span count as a repeat of it, however common the words are. */
const PHRASE_WORDS = 5;
const PHRASE_CHARACTERS = 3;
/** Phrases are taken only from this much of a span's start, since a span may be a whole pasted file. */
const PHRASED_CHARS = 20_000;
/** Only this much of an unclosed span is used, since it may run on into text that was not meant to be private. */
const UNCLOSED_CHARS = 2000;

/** The values to hide in a message of a person or an agent. */
export function valuesInWords(text: string): HiddenValue[] {
  return [...redactSecrets(text).values.flatMap(secretValues), ...privateValues(text, true)];
}

/** The values to hide in a tool's input or output. */
export function valuesInToolText(text: string): HiddenValue[] {
  const { text: rest, values } = redactSecrets(text);
  // Skip a plain word that also appears unredacted: with `USER=shop` and `PASSWORD=shop`, it is the project's name.
  const secrets = values.filter((value) => !(/^[a-z_-]+$/i.test(value) && rest.includes(value)));
  return [...secrets.flatMap(secretValues), ...privateValues(text, false)];
}

/** The values to hide in a secret file: not its ports, modes and flags, which the conversation must still name. */
export function valuesInSecretFile(text: string): HiddenValue[] {
  const generated = (text.match(/[A-Za-z\d]{8,300}/g) ?? []).filter((run) => /\d[A-Za-z]+\d|[a-z]\d+[A-Z]/.test(run));
  const settings = [...text.matchAll(SETTING)].flatMap(([, name = "", value = ""]) => {
    if (NAME_OF_A_SECRET.test(name) && !/^[./~$]/.test(value)) return value;
    if (value.includes(" ")) return [];
    const isVariable = name === name.toUpperCase();
    const isDistinctive = isVariable && !/^[./~$]|:\/\//.test(value) && value.length >= 8 && !isOfCommonWords(value);
    return isDistinctive || generated.some((run) => value.includes(run)) ? value : [];
  });
  return [...valuesInToolText(text), ...[...generated, ...settings].flatMap(secretValues)];
}

export function secretValues(value: string): HiddenValue[] {
  // A multi-line key is hidden line by line, since it is seldom repeated whole.
  if (value.includes("\n")) return (value.match(/[\w+/=]{24,}/g) ?? []).flatMap(secretValues);
  // A password such as `postgres` or `test` is no secret, and the conversation needs the word.
  if (value.length < 4 || (/^[A-Za-z]+$/.test(value) && isCommonWord(value))) return [];
  const letters = value.replace(/[^\p{L}\p{N}]/gu, "");
  const isWords = !/\d/.test(value) && isOfCommonWords(value);
  const isUnmistakable = letters.length >= 10 || (letters.length >= 6 && /\d/.test(letters) && /\D/.test(letters));
  const match = isWords || letters.length < 6 ? "exact" : isUnmistakable ? "anywhere" : "words";
  const wellFormed = value.toWellFormed();
  const spellings = [value, decodePercents(value), encodeURIComponent(wellFormed), value.replace(/\\(.)/g, "$1")];
  const encoded = letters.length >= 8 ? [Buffer.from(value).toString("base64")] : [];
  return [...new Set([...spellings, ...encoded])].map((text) => ({ text, kind: "secret", match }));
}

function privateValues(text: string, takesUnclosed: boolean): HiddenValue[] {
  const { open, spans } = splitPrivate(text);
  if (spans.length === 0) return [];
  const saidOpenly = new Set(open.toLowerCase().match(/\p{L}+/gu));
  return spans.flatMap(({ text, isClosed }) => {
    if (!isClosed && !takesUnclosed) return [];
    const span = (isClosed ? text : text.slice(0, UNCLOSED_CHARS)).trim();
    const texts = [...phrasesOf(span.slice(0, PHRASED_CHARS)), ...distinctiveWordsOf(span, saidOpenly)];
    const names = (span.match(NAME_OF_ONE_WORD) ?? []).filter((name) => isEverydayWord(name) && !isCommonTerm(name));
    return [
      ...[...new Set(texts)].map((each): HiddenValue => ({ text: each, kind: "private", match: "words" })),
      ...names.map((name): HiddenValue => ({ text: name, kind: "private", match: "exact" })),
    ];
  });
}

function phrasesOf(span: string): string[] {
  const words = span.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word));
  const windows = words.slice(PHRASE_WORDS - 1).map((_, index) => words.slice(index, index + PHRASE_WORDS).join(" "));
  const [, onlyWord] = /^(\p{L}+)[.!?]?$/u.exec(span) ?? [];
  const isCommonplace = (span.length < 3 && !UNSPACED.test(span)) || (onlyWord !== undefined && isCommonWord(onlyWord));
  const whole = words.length < PHRASE_WORDS && !isCommonplace ? [span] : [];
  const names = [...span.matchAll(NAME_OF_TWO_WORDS)].map(([, name = ""]) => name);
  const numbers = (span.match(GROUPED_NUMBER) ?? []).filter((number) => number.length >= 7);
  return [...whole, ...windows, ...names.filter((name) => !/^(?:The|An?|My|Our|In|If) /.test(name)), ...numbers];
}

/** A span's names, numbers, addresses and rare words, except lower-case words also used outside the span. */
function distinctiveWordsOf(span: string, saidOpenly: Set<string>): string[] {
  const isDistinctiveWord = (word: string): boolean =>
    word.length >= (/^\p{Lu}/u.test(word) ? 3 : 4) &&
    !isEverydayWord(word) &&
    !(word === word.toLowerCase() && saidOpenly.has(word));
  const runs = span.split(new RegExp(`(${UNSPACED.source}+)`));
  return runs.flatMap((run, index) => {
    if (index % 2 === 1)
      return [...run].slice(PHRASE_CHARACTERS - 1).map((_, at) => run.slice(at, at + PHRASE_CHARACTERS));
    return [...new Set(run.match(TOKEN))].flatMap((token) => {
      const pieces = token.split(/[-_./@+,:]/);
      const distinctive = pieces.filter((piece) =>
        /\d/.test(piece) ? isDistinctiveNumber(piece) : isDistinctiveWord(piece),
      );
      const isAddress = /@|\.(?:com|org|net|io|dev|internal|local|corp|invalid)$/.test(token);
      const isDistinctive = distinctive.length > 0 || isAddress || (/\d/.test(token) && pieces.join("").length >= 5);
      return pieces.length > 1 && isDistinctive ? [token, ...distinctive] : distinctive;
    });
  });
}

/** False for small numbers, years and terms such as `utf8`, which turn up everywhere. */
function isDistinctiveNumber(word: string): boolean {
  if (/^\d+$/.test(word)) return word.length >= 4 && !/^(?:19|20)\d\d$|^\d000$|^8080$/.test(word);
  return word.length >= 3 && !isCommonWord(word) && !/^\d+(?:st|nd|rd|th|m?s|[kmg]b|px|[ap]m)$/i.test(word);
}

function isOfCommonWords(text: string): boolean {
  return (text.match(/\p{Lu}?\p{Ll}+|\p{L}+|\d{3,}/gu) ?? []).every((word) => word.length < 3 || isCommonWord(word));
}
