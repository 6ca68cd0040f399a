import { stripSpans } from "../base/spans.ts";

const PRIVATE_TAGS = /<(\/?)private\s{0,8}>/gi;

/** Removes `<private>…</private>`. A span that is never closed runs to the end: keeping too little is the safe error. */
export function stripPrivate(text: string): string {
  return stripSpans(text, PRIVATE_TAGS, "rest");
}
