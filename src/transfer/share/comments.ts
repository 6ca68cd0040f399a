// Parsing YAML drops its comments, so they are carried over by hand when a note's file is written again.
import { parseYaml, splitFrontMatter } from "../exchange/front-matter.ts";

const COMMENT_MARK = /(?<=^|[ \t])#/gm;
const FIELD = /^"?([^\s#"':-][^"':\n]*)"?:/;

/** Puts each comment of the `earlier` front matter on a line above its field, or last if that field is gone. */
export function withCommentsOf(earlier: string, markdown: string): string {
  const comments = commentsByField(splitFrontMatter(earlier).head ?? "");
  const [opening = "", ...lines] = markdown.split("\n");
  const end = lines.indexOf("---");
  const head = lines.slice(0, end).flatMap((line) => {
    const field = fieldOf(line);
    const above = (field && comments.get(field)) || [];
    if (field) comments.delete(field);
    return [...above, line];
  });
  return [opening, ...head, ...[...comments.values()].flat(), ...lines.slice(end)].join("\n");
}

function fieldOf(line: string): string | undefined {
  return FIELD.exec(line)?.[1]?.trim().toLowerCase();
}

function commentsByField(head: string): Map<string, string[]> {
  // Each # is numbered. One whose number turns up in the parsed values was part of a text.
  const numbered = head.replace(COMMENT_MARK, (_mark, at: number) => `#\ue000${at}\ue000`);
  const inTexts = new Set(JSON.stringify(parseYaml(numbered) ?? null).match(/(?<=#\ue000)\d+/g));
  const comments = new Map<string, string[]>();
  let field = "";
  let waiting: string[] = [];
  for (const { 0: line, index } of head.matchAll(/[^\n]+/g)) {
    const start = line.matchAll(COMMENT_MARK).find((mark) => !inTexts.has(String(index + mark.index)))?.index;
    if (start !== undefined) waiting.push(line.slice(start));
    if (start === 0) continue;
    field = fieldOf(line) ?? field;
    for (const comment of waiting) comments.getOrInsert(field, []).push(comment);
    waiting = [];
  }
  return comments.set("", [...(comments.get("") ?? []), ...waiting]);
}
