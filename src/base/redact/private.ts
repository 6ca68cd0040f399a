import { isWrapped, unclosedReach } from "./private-mentions.ts";

const TAGS = /<(\/?)private\s{0,8}>/gi;
/** What stands between the two tags when someone only shows how they are written. */
const NO_CONTENT = /^(?:\s?(?:\.{3}|…|\/)\s?| and )$/;

export interface PrivateParts {
  /** The text without its spans. */
  open: string;
  /** What each span held, in plain text. Never store, log or print it. */
  spans: { text: string; isClosed: boolean }[];
}

type Span = [start: number, end: number];

/** Removes `<private>…</private>`. A span that is never closed runs to the end, unless the tag is only talked about. */
export function stripPrivate(text: string): string {
  return splitPrivate(text).open;
}

export function splitPrivate(text: string): PrivateParts {
  const parts: PrivateParts = { open: "", spans: [] };
  let from = 0;
  for (const [start, end] of text.includes("<") ? spansOf(text) : []) {
    if (end <= from) continue;
    parts.open += text.slice(from, Math.max(from, start));
    const span = text.slice(Math.max(from, start), end);
    parts.spans.push({ text: span.replace(TAGS, " "), isClosed: /<\/private\s*>/i.test(span.slice(-20)) });
    from = end;
  }
  parts.open += text.slice(from);
  return parts;
}

/** Ordered by their starts. They may overlap. */
function spansOf(text: string): Span[] {
  const spans: Span[] = [];
  const opened: Span[] = [];
  let lastQuoted: Span | undefined;
  for (const { 0: tag, 1: slash, index } of text.matchAll(TAGS)) {
    const end = index + tag.length;
    if (isWrapped(text, index, end)) {
      lastQuoted = slash ? undefined : [index, end];
    } else if (!slash) {
      opened.push([index, end]);
    } else {
      // If no unquoted tag is open, the closing tag shows that the last quoted one did open a span.
      const opening = opened.pop() ?? lastQuoted;
      lastQuoted = undefined;
      if (opening && !NO_CONTENT.test(text.slice(opening[1], index))) spans.push([opening[0], end]);
    }
  }
  const reachOf = opened.length > 0 ? unclosedReach(text) : undefined;
  for (const [start, end] of opened) {
    const reach = reachOf?.(start, end);
    if (reach !== undefined) spans.push([start, reach]);
  }
  return spans.sort(([a], [b]) => a - b);
}
