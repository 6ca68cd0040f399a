/**
 * Removes everything from an opening tag to its closing tag, nested pairs included. `tags` is a global pattern that
 * matches both, with the slash of a closing tag as its first group. `unclosed` decides what an opening tag with no
 * partner takes with it.
 */
export function stripSpans(text: string, tags: RegExp, unclosed: "rest" | "nothing"): string {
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
  if (unclosed === "rest" && opened[0] !== undefined) addSpan(spans, opened[0], text.length);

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
