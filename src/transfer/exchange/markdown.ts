import { shortId } from "../../base/ids.ts";
import { withoutNulls } from "./fields.ts";
import { fromInert, HIDDEN, inert, loadsOrRuns } from "./inert.ts";

const NAME = { words: 8, chars: 48 };
/** What every YAML reader takes for text, without quotes. */
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)\p{L}[\p{L}\p{N}_/-]*$/iu;

/** The first words of a text, safe in a file's name on any system and in a wiki link. */
export function firstWords(text: string): string[] {
  const start = text.trim().slice(0, 400).split("\n")[0] ?? "";
  const words = start.normalize("NFC").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.slice(0, NAME.words).join(" ")].slice(0, NAME.chars).join("").trim().split(" ").filter(Boolean);
}

/** A file name from a text's first words and its id. The id keeps notes with the same first words apart. */
export function fileNameFor(text: string, id: string, separator: string): string {
  return [...firstWords(text), shortId(id)].join(separator);
}

/**
 * Renders a file that people edit by hand. Its text is escaped only if viewing it would load, run or hide something.
 */
export function withFrontMatter(fields: object, text: string): string {
  return loadsOrRuns(text) ? escapedPage(fields, inert(text)) : page(fields, text);
}

/** Renders a page whose body is already `inert`, and marks it so that `parseFrontMatter` restores the text. */
export function escapedPage(fields: object, body: string): string {
  return page(fromInert(body) === body ? fields : { ...fields, escaped: true }, body);
}

/** Each field, and each object in a list, takes one line, so that a diff shows what changed. */
function page(fields: object, body: string): string {
  const lines = Object.entries(withoutNulls(fields)).flatMap(([name, value]) => {
    const key = yamlOf(name);
    if (!Array.isArray(value)) return `${key}: ${yamlOf(value)}`;
    if (value.length === 0) return [];
    if (typeof value[0] !== "object") return `${key}: [${value.map(yamlOf).join(", ")}]`;
    return [`${key}:`, ...value.map((item) => `  - ${yamlOf(item)}`)];
  });
  return ["---", ...lines, "---", "", body, ""].join("\n");
}

/**
 * Writes a value as JSON, which is valid YAML once a few characters are escaped. Markup is escaped too, since some
 * viewers render front matter as Markdown.
 */
function yamlOf(value: unknown): string {
  if (typeof value === "string" && PLAIN.test(value)) return value;
  const escaped = (char: string): string =>
    char.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(value)
    .replace(HIDDEN, escaped)
    .replace(/[\ufeff\ufffe\uffff]|<(?! )|!(?=\[)|(?<=\])\(|`(?=``)/g, escaped);
}
