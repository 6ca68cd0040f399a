import { everydayTerms } from "./everyday-words.ts" with { type: "macro" };
import { parseQuery, type Query } from "./query.ts";
import { termsOfToken, tokensOf } from "./terms.ts";

const EVERYDAY = everydayTerms();
const ASKS_ABOUT_THE_PAST =
  /\b(?:(?:what|which|why|how|where|when|who)\b[^.?!]{0,60}\b(?:we|our)|(?:did|have|had) (?:we|i)|last (?:time|week|month|session)|yesterday|the other day|remind me|remember|decided|agreed)\b/i;
/** Trouble that has come before, as "run it again" is not. */
const COMES_AGAIN = /\b(?:fail|broke|crash|hang|flak|tim(?:e|es|ed|ing) out|red\b|slow)[^.?!]{0,40}\bagain\b/i;
const POINTS_AT_WHAT_IS_OPEN =
  /\b(?:this|these|those|here|above|your|you(?:'ve)? (?:just|\w+ed))\b(?! (?:project|repo|codebase|app|team))/i;
/** Thai, Lao, Japanese, Chinese and Korean, whose terms are pairs of characters. */
const UNSPACED = /[\u0e00-\u0eff\u3040-\ud7ff]/;

/** A prompt's vagueness, indexed by how many of its words name something specific. With more, it is 0. */
const VAGUENESS = [1, 0.6, 0.2];
const VAGUENESS_OF_POINTING = 0.3;
const PLEASANTRY_CHARS = 80;

/** What a prompt's wording says of its need for memory, before anything is looked up. */
export interface Intent {
  /** "ok", "go on": there is nothing to look up. */
  isSmallTalk: boolean;
  /** "Run the tests": a note may say how, but no past conversation is about it. */
  isRoutineTask: boolean;
  /** The terms that say what it is about. */
  subject: string[];
  /** From 0 to 1. A vague prompt resembles a great many entries, none of which would help. */
  vagueness: number;
}

export function intentOf({ text, terms }: Query): Intent {
  const meaningful = without(EVERYDAY.talk, terms).filter((term) => !/^(?:\d{1,3}|[a-z])$/.test(term));
  const particular = without(EVERYDAY.routineTasks, meaningful);
  const subject = particular.length > 0 ? particular : meaningful;
  const isSmallTalk = meaningful.length === 0;
  if (ASKS_ABOUT_THE_PAST.test(text)) return { isSmallTalk, isRoutineTask: false, subject, vagueness: 0 };
  const pointing = POINTS_AT_WHAT_IS_OPEN.test(text) ? VAGUENESS_OF_POINTING : 0;
  const vagueness = Math.min(1, (VAGUENESS[wordsAmong(text, without(EVERYDAY.tools, particular))] ?? 0) + pointing);
  if (COMES_AGAIN.test(text) && meaningful.length > 2) {
    return { isSmallTalk, isRoutineTask: false, subject, vagueness: Math.min(vagueness, VAGUENESS_OF_POINTING) };
  }
  return { isSmallTalk, isRoutineTask: particular.length === 0, subject, vagueness };
}

/** Whether a question is after a reason or an earlier event, rather than after how things are. */
export function asksForHistory(text: string): boolean {
  return /\b(?:why|reasons?|(?:did|have|had|should) we|decided|agreed|discussed|last time)\b/i.test(text);
}

/** Whether a message, the user's or the agent's, is only a greeting, thanks or the like. */
export function isPleasantry(text: string): boolean {
  return text.length <= PLEASANTRY_CHARS && without(EVERYDAY.courtesy, parseQuery(text).terms).length === 0;
}

function without(listed: string, terms: string[]): string[] {
  return terms.filter((term) => !listed.includes(` ${term} `));
}

/** Counts the words that have any of the terms, so `package.json` counts once. Without spaces, two terms are a word. */
function wordsAmong(text: string, terms: string[]): number {
  return [...new Set(tokensOf(text))].reduce((words, token) => {
    const held = termsOfToken(token).filter((term) => terms.includes(term)).length;
    return words + (UNSPACED.test(token) ? Math.ceil(held / 2) : Math.min(held, 1));
  }, 0);
}
