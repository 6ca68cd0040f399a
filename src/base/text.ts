/** The estimate that budgets and caps use, as no one tokenizer fits every model. */
export const BYTES_PER_TOKEN = 4;

// Control characters other than tab and newline, and the invisible marks that reorder or hide text.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Stored text made safe for a terminal or a prompt. */
export function printable(text: string): string {
  return Bun.stripANSI(text).replace(UNPRINTABLE, "");
}

export function oneLine(text: string): string {
  return printable(text)
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Quotes and shortens a user's input for an error message. */
export function quoted(given: string, maxChars: number = 80): string {
  return JSON.stringify(clip(given, maxChars));
}

export function count(amount: number, singular: string, plural: string = `${singular}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? singular : plural}`;
}

/** Such as "a, b or c". */
export function listed(words: string[], conjunction: "and" | "or" | "nor"): string {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}` : words.join("");
}

/** A tag as it is shown. One that was stored with a `#` gets no second one. */
export function hashTag(tag: string): string {
  return tag.startsWith("#") ? tag : `#${tag}`;
}

export function byteSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
