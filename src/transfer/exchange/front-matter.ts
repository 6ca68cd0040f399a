import { messageOf, UserError } from "../../base/errors.ts";
import { fromInert } from "./inert.ts";

export interface MarkdownNote {
  /** Empty for a note without front matter. */
  data: Record<string, unknown>;
  body: string;
}

const OPENING = /^---[ \t]*\n/;
const MAX_EXPANSION = 10;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** Splits Markdown into its front matter, which may be YAML or JSON, and the rest, with our escapes undone. */
export function parseFrontMatter(markdown: string): MarkdownNote {
  const { text, head, body } = splitFrontMatter(markdown);
  if (head === undefined) return { data: {}, body: text };
  if (body === undefined) throw new UserError("Its front matter is never closed. End it with a line of three dashes.");
  const data = parseYaml(head) ?? {};
  // Prose between two horizontal rules is valid YAML too.
  if (typeof data !== "object" || Array.isArray(data)) return { data: {}, body: text };
  const { escaped, ...fields }: Record<string, unknown> = { ...data };
  return escaped === true ? { data: fields, body: fromInert(body) } : { data: { ...data }, body };
}

/** There is no `head` without an opening line of dashes, and no `body` without a closing one. */
export function splitFrontMatter(markdown: string): { text: string; head?: string; body?: string } {
  // `trim` also takes off a byte-order mark.
  const text = markdown.replace(/\r\n?/g, "\n").trim();
  if (!OPENING.test(text)) return { text };
  const rest = text.replace(OPENING, "");
  const closing = CLOSING.exec(rest);
  if (!closing) return { text, head: rest };
  return { text, head: rest.slice(0, closing.index), body: rest.slice(closing.index + closing[0].length).trim() };
}

export function parseYaml(yaml: string): unknown {
  let data: unknown;
  try {
    data = Bun.YAML.parse(yaml);
  } catch (cause) {
    throw new UserError(
      `Its front matter is not valid YAML (${messageOf(cause)}). Quote any value that holds a colon or starts with a symbol.`,
      { cause },
    );
  }
  refuseAliasExpansion(data, yaml.length);
  return data;
}

/** With aliases, a few lines of YAML can stand for millions of values, or for a loop. */
function refuseAliasExpansion(data: unknown, chars: number): void {
  const values = [data];
  let size = 0;
  for (const value of values) {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
    if (size + values.length > MAX_EXPANSION * (chars + 1)) {
      throw new UserError("Its front matter repeats itself too often through YAML aliases. Write the values out.");
    }
  }
}
