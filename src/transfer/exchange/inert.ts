// Users' text as Markdown that loads, runs and hides nothing when it is viewed, and the way back to the same text.

/** Characters that a terminal obeys, or that reorder or hide text. The last two mark places in `inCode`. */
export const HIDDEN = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029\u{e0000}-\u{e007f}\ufdd0\ufdd1]/gu;
/** The first letter of a language whose code blocks Obsidian, its common plugins or GitHub draw or run. */
const DRAWN_BLOCK =
  /(?=(?:mermaid|math|query|base|dataview(?:js)?|tasks|plantuml|(?:geo|topo)json|stl)\b)(?<=(?:```|~~~)[ \t]*)\w/gi;
const CODE_POINT = /⟨U\+((?:10|[1-9A-F])?[0-9A-F]{4})⟩/g;
const ENTITY = /&#(33|36|37|38|46|58|60|91|92|93|96|126);/g;

/** What must not reach a viewer as it is, unless it is in code. */
const MARKUP = [
  /<(?![ \t\n])/, // HTML
  /!(?=\[)/, // images and embeds
  /&(?=#?\w+;)/, // entities
  /\](?=:)/, // definitions of links, which are not shown
  /\](?=\((?!(?:https?:\/\/|mailto:)?[\w./#?=%+@~,&-]{0,2000}\)))/, // links to `javascript:`, `obsidian:` and the like
  /%(?=%)|\$(?=\$)/, // Obsidian's comments and formulas
  // Some viewers let a formula, a wiki link or a bare address take in a backtick, which turns code into prose.
  /\$(?=[^$`]*`)|\[(?=\[[^[\]`]*[`[])/,
  /(?::(?=\/\/)|(?<=www)\.)(?=[^\s`]{0,500}`|[^\s`]{500})/,
];
// A backslash before one of them would apply to the entity that takes its place.
const ACTIVE = new RegExp(`(?:(?<!\\\\)\\\\+)?(?:${MARKUP.map(({ source }) => source).join("|")})`, "gi");
/** As they stand in escaped text. */
const LOADS_OR_RUNS = [
  /&#60;(?:[!?]|(?:script|style|iframe|textarea|title|plaintext|xmp|template|no\w+)\b)/i, // tags that run or hide
  /&#60;[a-z][^>&]*[=:&]/i, // tags with attributes, and links in angle brackets
  /&#33;(?!\[[^[\]]*\]\([\w.][\w./-]*\))/, // images, but for those in the repository
  /&#93;(?:\(|:\s*(?!https?:)[^\s:&]*[:&])/, // links that may lead to a program
  /⟨U\+/,
];
const FENCE = /^( {0,3})(```+|~~~+)/gm;
const PLACE = /\ufdd0(\d+)\ufdd1/g;
const END = "\n\n\ufdd0end";

/** Shows as the text was written, with its Markdown and its code, wherever it is put between blank lines. */
export function inert(text: string): string {
  const visible = madeVisible(text);
  if (!/```|~~~/.test(visible) && visible.search(ACTIVE) < 0) return visible;
  // A block that is never closed would turn what follows it on the page inside out.
  const lastFence = [...visible.matchAll(FENCE)].at(-1)?.index;
  return outsideCode(visible) ?? outsideCode(visible, lastFence) ?? withoutCode(visible);
}

/** For a heading, a list item or a cell of a table. */
export function inertLine(text: string): string {
  return withoutCode(madeVisible(text.replace(/\s+/g, " ")));
}

/** False if a viewer would at worst lose a word of it, such as the `<T>` of `List<T>`. */
export function loadsOrRuns(text: string): boolean {
  const escaped = inert(text);
  return LOADS_OR_RUNS.some((sign) => sign.test(escaped));
}

/** The text that `inert` was given. */
export function fromInert(markdown: string): string {
  return markdown
    .replace(ENTITY, characterOf)
    .replace(CODE_POINT, (_, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16)));
}

/** An entity would not do: a viewer turns it back into the character. */
function madeVisible(text: string): string {
  return text
    .replace(CODE_POINT, (spelled) => codePointOf(spelled) + spelled.slice(1))
    .replace(HIDDEN, codePointOf)
    .replace(DRAWN_BLOCK, codePointOf);
}

/** Undefined if the text leaves a code block open. The fence on the line at `strayFence` is taken for prose. */
function outsideCode(text: string, strayFence?: number): string | undefined {
  const replacing = (replace: (found: string, at: number) => string): string =>
    text.replace(new RegExp(`${FENCE.source}|${ACTIVE.source}`, "gim"), (found, indent, fence, at) => {
      if (!fence) return replace(found, at);
      return at === strayFence ? indent + entitiesOf(fence) : found;
    });
  const probe = replacing((found, at) => `${entitiesOf(found)}\ufdd0${at}\ufdd1`) + END;
  const withTables = inCode(probe, true);
  const plain = inCode(probe, false);
  if (!withTables || !plain) return undefined;
  const isCode = (at: number): boolean => withTables.has(at) && plain.has(at);
  // Entities are not read in code, but `fromInert` reads ours everywhere.
  const isOurs = (found: string, at: number): boolean =>
    text.slice(at + found.length - 1, at + found.length + 5).search(ENTITY) === 0;
  return replacing((found, at) => (isCode(at) && !isOurs(found, at) ? found : entitiesOf(found)));
}

/** The marked places that lie in code, or undefined if the end does. */
function inCode(probe: string, tables: boolean): Set<number> | undefined {
  const lineOpeners = new Set([...probe.matchAll(/^[ \t>]*(&#60;\ufdd0\d+\ufdd1)/gm)].map(([, opener]) => opener));
  const opensLine = (span: string): boolean => lineOpeners.has(span.slice(0, span.indexOf("\ufdd1") + 1).trim());
  const pieces: string[] = [];
  const code = (piece: string): string => {
    pieces.push(piece);
    return "";
  };
  // A span that crosses or opens a line does not count: a tag at the start of a line would end it.
  const codespan = (span: string): string => (span.includes("\n") || opensLine(span) ? "" : code(span));
  Bun.markdown.render(probe, { code, codespan }, { tables });
  const all = pieces.join("\n");
  return all.includes(END.trim()) ? undefined : new Set([...all.matchAll(PLACE)].map(([, at]) => Number(at)));
}

function withoutCode(text: string): string {
  return text.replace(ACTIVE, entitiesOf).replace(/[`~]/g, entitiesOf);
}

function entitiesOf(found: string): string {
  return [...found].map((char) => `&#${char.charCodeAt(0)};`).join("");
}

function characterOf(_entity: string, code: string): string {
  return String.fromCharCode(Number(code));
}

function codePointOf(found: string): string {
  return `⟨U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}
