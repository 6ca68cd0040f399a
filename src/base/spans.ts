/**
 * Removes everything from an opening tag to its closing tag, nested pairs included. `tags` is a global pattern that
 * matches both, with the slash of a closing tag as its first group. An opening tag with no partner stays.
 */
export function stripSpans(text: string, tags: RegExp): string {
  if (!text.includes("<")) return text;
  const opened: number[] = [];
  const spans: [start: number, end: number][] = [];
  for (const { 0: tag, 1: slash, index } of text.matchAll(tags)) {
    if (!slash) {
      opened.push(index);
      continue;
    }
    const start = opened.pop();
    if (start !== undefined) addSpan(spans, start, index + tag.length);
  }

  let kept = "";
  let from = 0;
  for (const [start, end] of spans) {
    kept += text.slice(from, start);
    from = end;
  }
  return kept + text.slice(from);
}

function addSpan(spans: [number, number][], start: number, end: number): void {
  while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
  spans.push([start, end]);
}
