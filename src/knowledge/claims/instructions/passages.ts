// Dividing a Markdown document into the pieces that can each be true or false.
import { FENCE, frontMatterEnd, headingAt } from "../../code/chunks-markdown.ts";
import { passagesInBlock } from "./blocks.ts";
import type { Passage } from "./passage.ts";

const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const CODE_SPAN = /`[^`\n]*`/g;
const QUOTE_MARKS = /^(?: {0,3}> ?)+/;
const BULLET = /^(\s*)(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s)?/;
const SECTION_NUMBER = /^(?:\w+ )?\d+(?:\.\d+)*[.:)] |^[\d.]+ /;
const RULE = /^[\s|:=*_-]*$/;
const SENTENCE_END = /(?<=[.!?][)*_"]{0,3})(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?=[A-Z`*[])|(?<=。)/g;
/** What stands under such a heading is not said of today's code. */
const NOT_TODAY =
  /^[\W\d]*(?:change ?log|(?:version |revision )?history|recent (?:changes|updates|fixes)|release notes|removed|completed|roadmap|future|planned)\b/i;

/** A heading or a list item, which the lines under it belong to. */
interface Parent {
  /** Headings come first, at less than zero. For an item it is the indent. */
  depth: number;
  text: string;
}

/** The sentences, table rows, commands and entries of file trees. `text` has LF line ends. */
export function passagesOf(text: string): Passage[] {
  const lines = withoutComments(text)
    .split("\n")
    .map((line) => line.replace(QUOTE_MARKS, ""));
  const passages: Passage[] = [];
  let parents: Parent[] = [];
  let lead = "";
  const context = (): string[] => parents.map((parent) => parent.text).reverse();
  const add = (found: Passage[]): void => {
    if (!parents.some((parent) => parent.depth < 0 && NOT_TODAY.test(parent.text))) passages.push(...found);
  };
  const closeFrom = (depth: number): void => {
    parents = parents.filter((parent) => parent.depth < depth);
  };

  for (let at = frontMatterEnd(lines.map((line) => line.trimEnd())), end = at; at < lines.length; at = end) {
    const line = lines[at] ?? "";
    end = at + 1;
    if (RULE.test(line)) continue;
    const [, mark, info = ""] = FENCE.exec(line) ?? [];
    const heading = headingAt(lines, at);
    closeFrom(heading ? heading.level - 7 : line.search(/\S/));
    if (mark) {
      while (end < lines.length && !closes(lines[end] ?? "", mark)) end++;
      add(passagesInBlock(info, lines.slice(at + 1, end++), at + 2, [lead, ...context()]));
      continue;
    }
    const isRow = line.trimStart().startsWith("|");
    if (!heading && !isRow) while (continuesParagraph(lines, end)) end++;
    const paragraph = heading?.text.replace(SECTION_NUMBER, "") ?? lines.slice(at, end).join("\n").replace(BULLET, "");
    add(sentencesIn(paragraph, at + 1, context(), isRow));
    lead = paragraph;
    if (heading) parents.push({ depth: heading.level - 7, text: paragraph });
    else if (BULLET.test(line)) parents.push({ depth: line.search(/\S/), text: paragraph });
    // A paragraph such as "In `src/api/`:" heads the list that follows it.
    else if (!isRow && !/^\s/.test(line)) {
      closeFrom(-0.5);
      if (/:\W*$/.test(paragraph.slice(-8))) parents.push({ depth: -0.5, text: paragraph });
    }
  }
  return passages;
}

function withoutComments(text: string): string {
  const masked = maskCode(text);
  let result = "";
  for (const { index, 0: comment } of masked.matchAll(COMMENT)) {
    if (comment.endsWith("-->")) result += text.slice(result.length, index) + comment.replace(/[^\n]/g, " ");
  }
  return result + text.slice(result.length);
}

/** The text with its code spans filled in, so that what they hold is not taken for punctuation or markup. */
function maskCode(text: string): string {
  return text.replace(CODE_SPAN, (span) => "`".repeat(span.length));
}

function closes(line: string, mark: string): boolean {
  const [, closing, info] = FENCE.exec(line) ?? [];
  return closing?.startsWith(mark) === true && !info?.trim();
}

function continuesParagraph(lines: string[], at: number): boolean {
  const line = lines[at] ?? "";
  return !(RULE.test(line) || BULLET.test(line) || FENCE.test(line) || /^\s*\|/.test(line) || headingAt(lines, at));
}

function sentencesIn(paragraph: string, firstLine: number, context: string[], isRow: boolean): Passage[] {
  const breaks = isRow ? [] : [...maskCode(paragraph).matchAll(SENTENCE_END)];
  const starts = [0, ...breaks.map(({ index, 0: space }) => index + space.length)];
  let line = firstLine;
  return starts.flatMap((start, position) => {
    const sentence = paragraph.slice(start, starts[position + 1]);
    const first = line;
    line += sentence.split("\n").length - 1;
    const lastLine = first + sentence.trimEnd().split("\n").length - 1;
    const text = withoutMarkup(sentence);
    return text ? [{ form: "prose" as const, line: first, lastLine, text, context }] : [];
  });
}

/** A link becomes its label and its target, which Cursor's rules write with `mdc:`. Struck-out words go. */
function withoutMarkup(sentence: string): string {
  return sentence
    .replace(/~~[^~]*~~/g, "")
    .replace(/!?\[([^[\]]*)\]\((?:mdc:)?([^()\s#]*)[^()]*\)/g, (_link, label: string, target: string) => {
      if (!target || target.includes(":")) return label;
      return target.endsWith(label.replaceAll("`", "")) ? `\`${target}\`` : `${label} (\`${target}\`)`;
    })
    .replace(/(`[^`]*`)|\*\*/g, "$1")
    .replace(/^\s*\||\|\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
