// Reads in a turn what is left to do, and whether it only takes leave. Both go by English wording.
import { oneLine } from "../../base/text.ts";
import { intentOf } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";

const MAX_READ_CHARS = 8000;
const MAX_ITEMS = 6;
const MAX_FAREWELL_CHARS = 160;

const LEFT =
  "next steps?|remaining(?: (?:work|tasks?|items?|steps?|issues?))?|what(?:'s| is)? (?:left|next|remains)|(?:still|left) (?:to do|open|missing|left)|to-?dos?(?: list)?|open (?:items?|questions?|work)|outstanding|not (?:yet )?done|follow-ups?|(?:things?|items?|steps?|tasks?) (?:(?:are|is) )?(?:left|remain)";
/** "Next steps:", "## Remaining", "Three things are left for tomorrow:". */
const HEADING = new RegExp(
  String.raw`^(?:#+ (?:${LEFT})\b.{0,30}|(?:${LEFT})|(?:.{0,120}\W)?(?:${LEFT})\b[^.:]{0,30}:|to do:|.{0,60} remains?:)$`,
  "i",
);
const SENTENCE = new RegExp(
  String.raw`^(?:${LEFT}|left|next):\s+\S|\b(?:(?:is|are) (?:next|left(?! (?:as|in|un|alone|out|over))|still (?:open|missing|failing|to do))|(?:we|you|i) still (?:need|have) to|still needs? (?:to be|\w+ing)|remains? to be|left to do|(?:the )?next step is|not (?:done|implemented|started|tested|fixed) yet|ha(?:ve|s)n't (?:yet )?\w+(?: \w+){0,4} yet)\b`,
  "i",
);
const NOTHING_LEFT =
  /\b(?:nothing|none|no \w+(?: \w+)?) (?:is |are )?(?:left|remain)|\ball (?:\w+ ){0,3}(?:done|complete)/i;
const ITEM = /^(?:[-*•]|\d{1,2}[.)]) +(?!\[x\])(?:\[ \] +)?(.+)/i;
const UNTICKED = /^[-*] \[ \] +(.+)/;
const FAREWELL =
  /\b(?:(?:good)?bye|good ?night|see (?:you|ya)|that'?s (?:all|it|enough)(?= for|\W*$|,)|(?:done|enough|stop|stopping) (?:here|for (?:today|tonight|the day|now))|call(?:ing)? it a (?:day|night)|(?:continue|pick (?:\w+ )?up|talk|resume|finish|the rest)(?: \w+){0,2} (?:tomorrow|monday|next week|later)|signing off|logging off|gotta go|have to go)\b/gi;

/** What a reply says is still to be done. */
export function openItemsIn(reply: string): string[] {
  const lines = reply
    .slice(-MAX_READ_CHARS)
    .replace(/```[\s\S]*?(?:```|$)/g, "")
    .split("\n")
    .filter((line) => !/^\s{2,}/.test(line))
    .map((line) => oneLine(line.replaceAll("**", "")))
    .filter(Boolean);
  const heading = lines.findLastIndex(
    (line, index) => HEADING.test(line.replace(/"[^"]*"|`[^`]*`/g, "")) && ITEM.test(lines[index + 1] ?? ""),
  );
  const items =
    heading >= 0 ? listAt(lines.slice(heading + 1)) : lines.flatMap((line) => UNTICKED.exec(line)?.[1] ?? []);
  if (items.length > 0) return items.slice(0, MAX_ITEMS);
  const sentences = lines.flatMap((line) => line.split(/(?<=[.!?]) (?=[A-Z])/));
  return sentences.filter((each) => SENTENCE.test(each) && !NOTHING_LEFT.test(each) && !/[:?]$/.test(each)).slice(-2);
}

function listAt(lines: string[]): string[] {
  const end = lines.findIndex((line) => !/^(?:[-*•]|\d{1,2}[.)]) /.test(line));
  return lines.slice(0, end < 0 ? undefined : end).flatMap((line) => ITEM.exec(line)?.[1] ?? []);
}

/** A goodbye that asks for nothing. */
export function isFarewell(prompt: string): boolean {
  if (prompt.length > MAX_FAREWELL_CHARS) return false;
  const said = prompt.replaceAll("’", "'");
  const rest = said.replace(FAREWELL, "").replace(/\b(?:tomorrow|tonight|day|weekend|work)\b/gi, "");
  return said.search(FAREWELL) >= 0 && intentOf(parseQuery(`ok ${rest}`)).isSmallTalk;
}

/** A question that asks for an answer. "Can you…" asks for work. */
export function isQuestion(prompt: string): boolean {
  return /^(?:\w+[,:] )?(?:why|what|how|where|which|who|when|is|are|does|did|do (?:we|you))\b[^.]*$/i.test(prompt);
}
