// Cuts a message into the pieces that can be quoted alone: sentences, list items and table rows.

/** A shorter sentence, such as "Found it.", is joined to the next. A longer one is cut between words. */
const CHARS = { least: 45, most: 360 };
/** A block of code with no more lines than this belongs to the sentence that introduces it. */
const SHORT_BLOCK_LINES = 3;

const BLOCK = /^[ \t]*```[^\n]*\n([\s\S]*?)(?:^[ \t]*```[ \t]*$|$(?![\s\S]))/m;
const HEADING = /^(?:#{1,6} (.{1,120})|\*\*([^*]{1,80})\*\*:?)$/;
const LIST_MARK = /^(?:[-*•]|\d{1,3}[.)]) +/;
const SENTENCE_END = /(?<=[^\d\s][.!?]|\S\d[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) +|(?<=[。！？])/;
const STRETCH = new RegExp(`.{1,${CHARS.most}}(?: |$)|.{1,${CHARS.most}}`, "gsu");
const HAS_WORD = /[\p{L}\p{N}]/u;

export interface Passage {
  text: string;
  form: "prose" | "item" | "row" | "heading" | "code";
  /** The heading that it stands under. */
  heading: string;
}

export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let heading = "";
  const add = (form: Passage["form"], pieces: string[]): void => {
    for (const piece of pieces) {
      const last = passages.at(-1);
      // A line that ends in a colon says nothing without the next.
      const goesOn = last?.form === "prose" && last.text.endsWith(":") && form !== "heading";
      if (goesOn && last.text.length + piece.length < CHARS.most) last.text += ` ${piece}`;
      else passages.push({ text: piece, form, heading });
    }
  };
  // Splitting on a pattern with one group gives prose and code in turn.
  for (const [index, part] of text.split(BLOCK).entries()) {
    const lines = part.split("\n").flatMap((line) => (HAS_WORD.test(line) ? line.trim().replace(/\s+/g, " ") : []));
    const last = passages.at(-1);
    if (index % 2 === 0) {
      for (const line of lines) {
        const title = HEADING.exec(line)?.slice(1).find(Boolean);
        heading = title ? withoutEmphasis(title) : heading;
        add(formOf(line, title), title ? [heading] : sentencesOf(withoutEmphasis(line.replace(LIST_MARK, ""))));
      }
    } else if (last && lines.length <= SHORT_BLOCK_LINES && `${last.text}${lines}`.length <= CHARS.most) {
      if (lines.length > 0) last.text += ` \`${lines.join(" ")}\``;
    } else add("code", stretchesOf(lines.join(" ")));
  }
  return passages;
}

function formOf(line: string, title: string | undefined): Passage["form"] {
  if (title) return "heading";
  if (line.startsWith("|")) return "row";
  return LIST_MARK.test(line) ? "item" : "prose";
}

/** Bold marks cost tokens and say nothing. The stars of a glob, which touch a slash, stay. */
function withoutEmphasis(line: string): string {
  return line.replace(/(?<![\w/*])\*\*(?![\s/*])([^*]{1,200})(?<![\s/])\*\*/g, "$1");
}

function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  for (const sentence of line.split(SENTENCE_END)) {
    const isAfterShort = (sentences.at(-1)?.length ?? Infinity) < CHARS.least;
    sentences.push(isAfterShort ? `${sentences.pop()} ${sentence}` : sentence);
  }
  return sentences.flatMap(stretchesOf);
}

function stretchesOf(line: string): string[] {
  return (line.match(STRETCH) ?? []).flatMap((stretch) => stretch.trim() || []);
}
