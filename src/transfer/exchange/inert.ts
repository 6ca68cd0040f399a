// Escapes users' text into Markdown that loads, runs and hides nothing when viewed, and restores the original text.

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
// Backslashes before the markup are matched too, or they would escape the entity that replaces it.
const ACTIVE = new RegExp(`(?:(?<!\\\\)\\\\+)?(?:${MARKUP.map(({ source }) => source).join("|")})`, "gi");
/** Patterns for markup that would load, run or hide something, as it looks after escaping. */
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

/** Escapes a text so that its harmless Markdown and its code still render, wherever it is put between blank lines. */
export function inert(text: string): string {
  const visible = madeVisible(text);
  if (!/```|~~~/.test(visible) && visible.search(ACTIVE) < 0) return visible;
  // An unclosed code block would swap code and prose in the rest of the page, so its fence is then escaped too.
  const lastFence = [...visible.matchAll(FENCE)].at(-1)?.index;
  return outsideCode(visible) ?? outsideCode(visible, lastFence) ?? withoutCode(visible);
}

/** Escapes a text as one line, for a heading, a list item or a table cell. */
export function inertLine(text: string): string {
  return withoutCode(madeVisible(text.replace(/\s+/g, " ")));
}

/**
 * True if viewing the text would load, run or hide something. Losing a word, like the `<T>` of `List<T>`, does not
 * count.
 */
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

/**
 * Spells out hidden characters as `⟨U+…⟩`. An HTML entity would not do, since a viewer turns it back into the
 * character.
 */
function madeVisible(text: string): string {
  return text
    .replace(CODE_POINT, (spelled) => codePointOf(spelled) + spelled.slice(1))
    .replace(HIDDEN, codePointOf)
    .replace(DRAWN_BLOCK, codePointOf);
}

/**
 * Escapes markup outside code. Returns undefined if a code block is left open. The fence at `strayFence` is escaped
 * too.
 */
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
  // Viewers decode no entities in code, but `fromInert` decodes ours everywhere, so those are escaped in code too.
  const isOurs = (found: string, at: number): boolean =>
    text.slice(at + found.length - 1, at + found.length + 5).search(ENTITY) === 0;
  return replacing((found, at) => (isCode(at) && !isOurs(found, at) ? found : entitiesOf(found)));
}

/** The marked offsets that lie in code, or undefined if the text ends inside a code block. */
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
