// basic-memory reads two kinds of list item in a note: `- [category] An observation #tag` and `- a_relation [[Note]]`.
import type { Relation } from "../../notes/note-folder.ts";

const FENCE = /^\s*(```|~~~)/;
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+(.*)/;
const RELATION = /^(?:"([^"]+)"|'([^']+)'|([^\s[]+))\s*\[\[([^[\]|#]+)[^[\]]{0,300}\]\]\s*(?:\((.*)\))?$/;
const TASK = /^\[[^\p{L}\p{N}]\]|^\[x\]/iu;
/** A tag has a letter in it, which an issue's number has not. */
const TAG = /(?<=^|\s)#(\p{N}*\p{L}[\p{L}\p{M}\p{N}_/#-]*)/gu;

export function relationsIn(body: string): Relation[] {
  return itemsIn(body).flatMap((item) => {
    const [, doubleQuoted, quoted, word, target, context] = RELATION.exec(item) ?? [];
    const type = (doubleQuoted ?? quoted ?? word)?.toLowerCase().replace(/:$/, "").replace(/[ -]/g, "_");
    return type && target ? { type, target, context } : [];
  });
}

export function observationTags(body: string): string[] {
  const observations = itemsIn(body).filter((item) => !TASK.test(item));
  return observations.flatMap((item) => [...item.matchAll(TAG)].flatMap(([, tags = ""]) => tags.split("#")));
}

function itemsIn(body: string): string[] {
  let isCode = false;
  return body.split("\n").flatMap((line) => {
    if (FENCE.test(line)) isCode = !isCode;
    return isCode ? [] : (ITEM.exec(line)?.[1]?.trim() ?? []);
  });
}
