import { Fields } from "../../reading/fields.ts";

// ChatGPT marks what its app draws with private-use characters: U+E200, a type, values after U+E202, then U+E201.

/** A reply that was stopped may end inside a marker. */
const MARKER = /( ?)\ue200([a-z_]+(?:\ue202[^\ue200\ue201]*)?)(?:\ue201|$)/g;
/** U+E203 to U+E206 stand around a passage that has a citation. Older replies cite as `【3†source】`. */
const LEFTOVER = /[\ue200-\ue206]| ?【\d+(?::\d+)?†[^【】\n]*】/g;

/** The words that a reader saw in a marker's place. Citations, images, maps and other widgets have none. */
const WORDS = new Map<string, (values: string[]) => string | undefined>([
  ["entity", nameOf],
  ["product_entity", nameOf],
  ["products", ([value]) => [parsed(value).values.selections].flat().flatMap(secondOf).join(", ")],
  ["url", labelOf],
  ["link_title", labelOf],
  ["video", labelOf],
  ["navlist", labelOf],
  ["genui", formulaOf],
]);

export function withoutMarkers(text: string): string {
  return text
    .replace(MARKER, (_, space: string, inside: string, at: number) => {
      const [type = "", ...values] = inside.split("\ue202");
      const words = WORDS.get(type)?.(values);
      const isWordNext = /[\p{L}\p{N}]/u.test(text.charAt(at + space.length + inside.length + 2));
      return words ? space + words : isWordNext ? space : "";
    })
    .replace(LEFTOVER, "");
}

/** The value is a list such as `["city", "Lisbon", "Portugal"]`, or the bare name. */
function nameOf([value = ""]: string[]): string | undefined {
  return /^[[{]/.test(value) ? (secondOf(parsed(value).values)[0] ?? parsed(value).text("title")) : value;
}

/** The label is followed by an address, or by the id of a search result such as `turn0search1`. */
function labelOf([label = "", target = ""]: string[]): string | undefined {
  if (/^turn\d+[a-z]+\d/.test(label)) return undefined;
  return /^https?:\/\//.test(target) && target !== label ? `[${label}](${target})` : label;
}

function formulaOf([value]: string[]): string | undefined {
  const widget = parsed(value);
  const name = Object.keys(widget.values).find((each) => each.startsWith("math_"));
  return name && widget.child(name).text("content");
}

function secondOf(list: unknown): string[] {
  return Array.isArray(list) && typeof list[1] === "string" ? [list[1]] : [];
}

function parsed(json = ""): Fields {
  try {
    return Fields.parse(json);
  } catch {
    return new Fields({});
  }
}
