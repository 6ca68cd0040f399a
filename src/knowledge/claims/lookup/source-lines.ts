// Any text file as lines that nest, by indentation and by `[section]`. That gives a key its path in JSON, YAML or TOML,
// a recipe its target and a statement its function, with no parser.

/** A longer line is data, and its end is not read. */
const LONGEST_LINE = 400;
const PROSE_FILE = /\.(?:mdx?|markdown|rst|txt|adoc)$/i;
const SECTIONED_FILE = /\.(?:toml|ini|cfg|conf|service)$|(?:^|\/)\.\w*(?:config|rc)$/;
const HASH_IS_CODE = /\.(?:[cm]?[jt]sx?|rs|go|java|kts?|swift|cs|[ch]|[ch]pp|cc|css|scss|json|dart|scala|vue|svelte)$/;
const DASHES_COMMENT = /\.(?:sql|lua|hs)$/;
const CLOSER = /^(?:[)\]}]|end\b|where\b|\{$)/;

export interface SourceLine {
  /** Without its indentation and its comment. Empty for a blank line, and for one that is all comment. */
  code: string;
  comment: string;
  /** The index of the line that it is nested in, or -1. */
  parent: number;
}

export function isProseFile(path: string): boolean {
  return PROSE_FILE.test(path) && !/requirements|constraints|CMakeLists/.test(path);
}

export function linesOf(path: string, text: string): SourceLine[] {
  const split = commentSplitter(path);
  const hasSections = SECTIONED_FILE.test(path);
  const open: { index: number; depth: number }[] = [];
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .map((whole, index) => {
      const line = whole.slice(0, LONGEST_LINE);
      const trimmed = line.trim();
      const [code, comment] = split(trimmed);
      if (!code) return { code, comment, parent: open.at(-1)?.index ?? -1 };
      const indent = line.length - line.trimStart().length;
      // A YAML list may stand level with its key, and `) {` continues the line that opened it.
      const isInner = code.startsWith("- ") || CLOSER.test(code);
      const depth = hasSections && /^\[.*\]$/.test(code) && indent === 0 ? -1 : indent + (isInner ? 0.5 : 0);
      while ((open.at(-1)?.depth ?? -Infinity) >= depth) open.pop();
      const parent = open.at(-1)?.index ?? -1;
      if (!CLOSER.test(code)) open.push({ index, depth });
      return { code, comment, parent };
    });
}

/** The lines that one is nested in, nearest first. */
export function ancestorsOf(lines: SourceLine[], index: number): number[] {
  const found: number[] = [];
  for (let at = lines[index]?.parent ?? -1; at >= 0; at = lines[at]?.parent ?? -1) found.push(at);
  return found;
}

/** The words, numbers and operators of a line. Quotes, commas and spacing are a formatter's choice. */
export function tokensOf(code: string): string[] {
  return code.match(/[\p{L}\p{N}_]+(?:(?:\.(?=\d)|[-/])[\p{L}\p{N}_]+)*|[<>!=]=|[<>!*+]|&&|\|\|/gu) ?? [];
}

/** Parts each line of a file, in order, into code and comment. */
function commentSplitter(path: string): (line: string) => [code: string, comment: string] {
  if (isProseFile(path)) return (line) => [line, ""];
  const mark = DASHES_COMMENT.test(path) ? "--" : HASH_IS_CODE.test(path) ? "//" : "#(?!\\[)|//";
  const remark = new RegExp(`(?:^|\\s)(?:${mark})`);
  const hasDocstrings = /\.(?:pyi?|exs?)$/.test(path);
  let closing: string | undefined;
  let isInString = false;
  return (line) => {
    if (closing) {
      if (line.includes(closing)) closing = undefined;
      return ["", line];
    }
    const opening = isInString
      ? undefined
      : (hasDocstrings ? /^(?:r|@\w*doc )?(""")/ : /^(\/\*(?=[\s*!]|$)|<!--)/).exec(line);
    if (opening) {
      const end = { '"""': '"""', "/*": "*/" }[opening[1] ?? ""] ?? "-->";
      if (!line.includes(end, opening[0].length)) closing = end;
      return ["", line];
    }
    if (hasDocstrings && line.split('"""').length % 2 === 0) isInString = !isInString;
    const at = line.search(remark);
    const isQuoted = at > 0 && line.slice(0, at).split('"').length % 2 === 0;
    return at < 0 || isQuoted ? [line, ""] : [line.slice(0, at).trimEnd(), line.slice(at)];
  };
}
