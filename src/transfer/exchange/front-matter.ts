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
  // `trim` also takes off a byte-order mark.
  const text = markdown.replace(/\r\n?/g, "\n").trim();
  if (!OPENING.test(text)) return { data: {}, body: text };
  const rest = text.replace(OPENING, "");
  const closing = CLOSING.exec(rest);
  if (!closing) throw new UserError("Its front matter is never closed. End it with a line of three dashes.");
  const data = parseYaml(rest.slice(0, closing.index)) ?? {};
  refuseAliasExpansion(data, closing.index);
  // Prose between two horizontal rules is valid YAML too.
  if (typeof data !== "object" || Array.isArray(data)) return { data: {}, body: text };
  const body = rest.slice(closing.index + closing[0].length).trim();
  const { escaped, ...fields }: Record<string, unknown> = { ...data };
  return escaped === true ? { data: fields, body: fromInert(body) } : { data: { ...data }, body };
}

function parseYaml(yaml: string): unknown {
  try {
    return Bun.YAML.parse(yaml);
  } catch (cause) {
    throw new UserError(
      `Its front matter is not valid YAML (${messageOf(cause)}). Quote any value that holds a colon or starts with a symbol.`,
      { cause },
    );
  }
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
