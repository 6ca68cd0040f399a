// Finds text arguments that are not what the model meant to send: parts of its call, or a program's stand-in for a value.

import { isRecord } from "../../base/records.ts";
import { quoted } from "../../base/text.ts";
import { NOTE_KINDS } from "../../store/entries/entry.ts";
import { type Call, startOfLeakedMarkup } from "./leaked-markup.ts";
import { parsedJson } from "./values.ts";

const PLACEHOLDER = /^(?:null|undefined|None|nil|<nil>|NaN|\{\}|\[\]|(?:\[object \w+\][\s,]*)+)$/;
const CODE = /```[\s\S]*?```|`[^`\n]+`/g;
/** A literal `\n` between sentences or before a list item, but not in a Windows path or a note about `\n`. */
const ESCAPED_BREAK = /\w[.!?]\\n(?:\\n)?[A-Z][a-z]* |[\w.:]\\n(?:\\n)?(?:[-*]|\d\.) \w/;
/** Arguments that follow a text are short, so only its end is searched for them. */
const TAIL_CHARS = 2000;
/**
 * Arguments written out at the end of a text, such as `kind: decision`. Only unmistakable ones match, since a note may
 * well end in "topic: billing".
 */
const SPELLED_ARGUMENT = new RegExp(
  `(?:\\n|[.,;] +)(?:(kind) ?[:=] ?["']?(?:${NOTE_KINDS.join("|")})["']?|(importance) ?[:=] ?[1-5]|(tags) ?[:=] ?\\[[^\\]\\n]*\\])` +
    `(?:[,\\s]+\\w+ ?[:=] ?[^\\n]*)?(?:\\n\\w+ ?[:=][^\\n]*)*[\\s)}]*$`,
);

/** Describes the fault if a text to be stored is a placeholder, raw JSON or escaped twice. Undefined if it is fine. */
export function placeholderIn(text: string): string | undefined {
  const whole = text.trim();
  if (PLACEHOLDER.test(whole)) return `is only ${quoted(whole)}, which a program puts in place of a missing value`;
  if (/^(?:[.…]+|\{\{ ?[\w.]+ ?\}\}|\$\{[\w.]+\})$/.test(whole))
    return `is only ${quoted(whole)}, a blank that was never filled in`;
  if (!whole.includes("\n") && ESCAPED_BREAK.test(whole.replace(CODE, ""))) {
    return "has a backslash and an n where a line break belongs, as if it was escaped twice";
  }
  const isJson = /^[[{]/.test(whole) && typeof parsedJson(whole) === "object";
  return isJson ? "is JSON, where plain words belong" : undefined;
}

/** Says which part of the call has ended up in the text, if any has. */
export function leakIn(text: string, call: Call): string | undefined {
  const prose = text.replace(CODE, (code) => "x".repeat(code.length));
  const start = startOfLeakedMarkup(prose, call) ?? startOfLeakedArguments(prose, call);
  return start === undefined ? undefined : `holds a part of the tool call itself, from ${quoted(text.slice(start))} on`;
}

function startOfLeakedArguments(text: string, { parameters }: Call): number | undefined {
  const key = `\\\\?["'](?:${parameters.join("|")})\\\\?["']\\s*:`;
  if (new RegExp(`^\\s*\\{\\s*${key}`).test(text) && !/\}\s+\w[^{}"]*$/.test(text.slice(-TAIL_CHARS))) return 0;

  const offset = Math.max(text.length - TAIL_CHARS, 0);
  const tail = text.slice(offset);
  // The string was never closed: `… pnpm", "kind": "decision"}`. Within braces, that is only JSON being quoted.
  const unclosed = new RegExp(`["']\\s*,\\s*${key}`).exec(tail);
  const lead = unclosed && text.slice(0, offset + unclosed.index);
  if (lead && lead.split("{").length <= lead.split("}").length) return lead.length;

  const appended = new RegExp(`(?<=[.!?]\\s{0,4}|[^:\\s]\\s{0,4}\\n)\\{\\s*${key}`).exec(tail);
  const object = appended && parsedJson(tail.slice(appended.index));
  if (appended && isRecord(object) && Object.keys(object).every((name) => parameters.includes(name))) {
    return offset + appended.index;
  }

  const spelled = SPELLED_ARGUMENT.exec(tail);
  const isOurs = spelled?.slice(1).some((name) => parameters.includes(name));
  return spelled && isOurs && tail[spelled.index - 1] !== ":" ? offset + spelled.index + 1 : undefined;
}
