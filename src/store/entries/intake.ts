import { readableCommand } from "../../base/command-text.ts";
import { UserError } from "../../base/errors.ts";
import { withoutFenced } from "../../base/fence.ts";
import { MAX_ENTRY_BYTES, MAX_LABEL_CHARS, MAX_SOURCE_CHARS, MAX_TAGS } from "../../base/limits.ts";
import { splitPrivate } from "../../base/redact/private.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { count, oneLine } from "../../base/text.ts";
import type { Entry } from "./entry.ts";

const LABELS = ["topic", "key", "author", "session", "speaker", "branch"] as const;

type Fields = Partial<Pick<Entry, "text" | "tags" | "source" | "verify" | (typeof LABELS)[number]>>;

export interface Admitted<Given> {
  fields: Given;
  /** The kinds of secret that were taken out, and `private` for a private span. */
  redacted: string[];
}

/**
 * Checks outside text against the limits, tidies it and redacts it. Every interface passes new notes through here.
 */
export function admit<Given extends Fields>(given: Given): Admitted<Given> {
  const found = new Set<string>();
  const redact = (text: string): string => {
    const { open, spans } = splitPrivate(text.toWellFormed());
    if (spans.length > 0) found.add("private");
    const result = redactSecrets(spans.length > 0 ? open.trim() : open);
    for (const kind of result.found) found.add(kind);
    return result.text;
  };
  const label = (name: string, text: string): string => redact(oneLine(withinLimit(name, text, MAX_LABEL_CHARS)));

  const fields = { ...given };
  if (given.text !== undefined) fields.text = redact(tidyText(given.text));
  if (fields.text === "") {
    throw new UserError("All of that text is inside <private>, so nothing was saved. Put what may be kept outside it.");
  }
  if (given.source) fields.source = redact(withinLimit("source", given.source, MAX_SOURCE_CHARS));
  if (typeof given.verify === "string") fields.verify = redact(readableCommand(given.verify)) || null;
  if (given.tags) fields.tags = tidyTags(given.tags.map((tag) => normaliseTag(label("tag", tag))));
  for (const name of LABELS) {
    const value = given[name];
    if (typeof value === "string") fields[name] = label(name, value) || null;
  }
  return { fields, redacted: [...found] };
}

export function normaliseTag(tag: string): string {
  return tag.trim().normalize("NFC").toLowerCase();
}

function tidyText(given: string): string {
  const bytes = Buffer.byteLength(given);
  if (bytes > MAX_ENTRY_BYTES) {
    throw new UserError(
      `The text is ${count(bytes, "byte")}, over the limit of ${MAX_ENTRY_BYTES / 1024} KB an entry. ` +
        "Split it, or save a summary.",
    );
  }
  if (given.includes("\0")) {
    throw new UserError("The text holds NUL bytes, as binary and UTF-16 files do. Give it as UTF-8 text.");
  }
  const text = withoutFenced(given).replace(/\r\n?/g, "\n").trim();
  if (text) return text;
  throw new UserError(
    given.trim()
      ? "That text was recalled from memory, so it is not stored again."
      : "The text is empty. Say what to remember.",
  );
}

function tidyTags(given: string[]): string[] {
  const tags = [...new Set(given.filter(Boolean))];
  if (tags.length <= MAX_TAGS) return tags;
  throw new UserError(`There are ${tags.length} tags, over the limit of ${MAX_TAGS} tags an entry. Drop some.`);
}

function withinLimit(name: string, text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  throw new UserError(`A ${name} has ${text.length} characters, over the limit of ${maxChars}. Shorten it.`);
}
