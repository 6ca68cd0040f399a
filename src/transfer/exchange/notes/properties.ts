// Front matter as note apps, site generators and people write it. Nothing here throws: other people's notes are not
// ours to refuse. Shared notes are, and use the strict `parseFrontMatter`.
import { parseYaml, splitFrontMatter } from "../front-matter.ts";
import { fromInert } from "../inert.ts";

/** A name may come twice. */
export type Property = [name: string, value: unknown];

export interface NoteParts {
  properties: Property[];
  body: string;
  /** Set if it is unclear where the front matter ends. The body is then the whole file. */
  isUnbounded?: boolean;
  /** Logseq shows properties as a page's first block, so they stay in the body. */
  isLogseq?: boolean;
}

/** `name: value`, also with the space forgotten after a single word, or with a full-width colon. */
const FIELD = /^(?:["']?([\p{L}\p{N}_$][^:"'\n]{0,80}?)["']?:(?:\s|$)|(\p{L}[\p{L}_-]{0,40})(?::(?!\/\/)|：))(.*)/u;
const TOML = /^\+\+\+[ \t]*(\n|\n.*?\n)\+\+\+[ \t]*(?:\n|$)/s;
const JSON_OBJECT = /^\{[ \t]*\n.*?\n\}[ \t]*(?:\n|$)/s;
const LOGSEQ_PROPERTY = /^(?:- |[ \t]{0,8})([^\s:]{1,80}):: (.*)/;
/** `{{date}}`, `<% tp.date.now() %>`, `${FOAM_TITLE}` or `$FOAM_TITLE`. */
const PLACEHOLDER = /^(?:\{\{.*\}\}|\{%.*%\}|<%.*%>|\$\{.*\}|\$(?:FOAM|CURRENT|TM)_\w+)$/s;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

export function splitNote(markdown: string): NoteParts {
  const { text, head, body } = splitFrontMatter(markdown);
  if (head === undefined) return hugoParts(text) ?? { properties: logseqProperties(text), body: text, isLogseq: true };
  const { properties, hasProse } = yamlProperties(body === undefined ? leadingFields(head) : head);
  // With no field in it, it was only text between two horizontal rules.
  if (properties.length === 0) return { properties, body: head.trim() || body === undefined ? text : body };
  if (body === undefined || hasProse) return { properties, body: text, isUnbounded: true };
  const isEscaped = properties.some(([name, value]) => name === "escaped" && value === true);
  return { properties, body: isEscaped ? fromInert(body) : body };
}

/** Front matter that is never closed runs up to the first paragraph that starts with no field. */
function leadingFields(head: string): string {
  const blocks = head.trim().split(/\n\n+/);
  const end = blocks.findIndex((block, index) => index > 0 && !FIELD.test(block));
  return blocks.slice(0, end < 0 ? undefined : end).join("\n");
}

function hugoParts(text: string): NoteParts | undefined {
  const found = TOML.exec(text) ?? JSON_OBJECT.exec(text);
  if (!found) return undefined;
  const [whole, toml] = found;
  const body = text.slice(whole.length).trim();
  // The round trip through JSON turns TOML's dates into text.
  const data = objectFrom(() => JSON.parse(toml === undefined ? whole : JSON.stringify(Bun.TOML.parse(toml))));
  if (data) return body || toml ? { properties: Object.entries(data), body } : undefined;
  if (toml === undefined) return undefined;
  const { properties, hasProse } = yamlProperties(toml.replace(/^([\w-]{1,80}) ?= ?/gm, "$1: "));
  return hasProse ? { properties, body: text, isUnbounded: true } : { properties, body };
}

function logseqProperties(text: string): Property[] {
  const properties: Property[] = [];
  for (const line of text.split("\n", 200)) {
    const [, name, value = ""] = LOGSEQ_PROPERTY.exec(line) ?? [];
    if (!name || (properties.length > 0 && line.startsWith("- "))) break;
    properties.push([name, value.trim()]);
  }
  return properties;
}

interface Field {
  name: string;
  /** What follows the colon, and the lines that continue it. */
  lines: string[];
}

/** Reads each field by itself where the whole is no valid YAML, so that one bad value costs no other. */
function yamlProperties(yaml: string): { properties: Property[]; hasProse: boolean } {
  const whole = objectFrom(() => parseYaml(yaml));
  const lines = yaml.split("\n");
  if (whole) {
    const written = Map.groupBy(yaml.trim().startsWith("{") ? [] : fieldsIn(lines).fields, ({ name }) => name);
    const properties = Object.entries(whole).flatMap(([name, value]): Property[] => {
      const fields = written.get(name) ?? [];
      return fields.length === 0
        ? [[name, value]]
        : fields.map((each) => [name, asTyped(each, fields[1] ? parsed(each) : value)]);
    });
    return { properties, hasProse: false };
  }
  // A tab or a stray space can put a field under the one before it.
  const first = fieldsIn(lines);
  const parts = first.fields.map((field) =>
    parsed(field) === undefined
      ? fieldsIn(`${field.name}: ${field.lines.join("\n")}`.split("\n").map((line) => line.trim()))
      : { fields: [field], hasProse: false },
  );
  return {
    properties: parts.flatMap(({ fields }) => fields.map((each): Property => [each.name, asTyped(each, parsed(each))])),
    hasProse: first.hasProse || parts.some(({ hasProse }) => hasProse),
  };
}

function fieldsIn(lines: string[]): { fields: Field[]; hasProse: boolean } {
  const fields: Field[] = [];
  let open: Field | undefined;
  let hasProse = false;
  for (const line of lines) {
    const continues = /^[\s\]}]/.test(line) || (/^-(\s|$)/.test(line) && open?.lines[0] === "");
    if (open && (continues || !line)) open.lines.push(line);
    else if (line.trim() && !line.startsWith("#")) {
      const [, spaced, unspaced, value = ""] = FIELD.exec(line.trimStart()) ?? [];
      const name = (spaced ?? unspaced)?.trim();
      open = name ? { name, lines: [value.trim()] } : undefined;
      if (open) fields.push(open);
      else hasProse = true;
    }
  }
  return { fields, hasProse };
}

function parsed({ lines }: Field): unknown {
  return objectFrom(() => parseYaml(`value: ${lines.join("\n")}`))?.value;
}

/** YAML's reading of a field, or what was typed where that loses something: `1.10`, `#tag`, `Issue #42`, `{{date}}`. */
function asTyped({ lines }: Field, value: unknown): unknown {
  // Only a hash that is followed by a space is taken for a comment.
  const [first = "", ...rest] = lines.map((line) => line.replace(/(?:^|\s)#(?:\s.*|$)/, "").trim());
  const more = rest.filter(Boolean);
  if (more.length === 0) {
    const isLiteral = !/^(?:["'[{*]|[&!]\S* |[|>][+-]?$|(?:null|~|true|false|)$)/i.test(first);
    return isLiteral || value === undefined || first.startsWith("[[") || isPlaceholder(first) ? first : value;
  }
  if (first || !more.every((line) => /^-(\s|$)/.test(line))) return value ?? [first, ...more].join(" ").trim();
  const items = more.map((line) => ({ name: "", lines: [line.slice(1).trim()] }));
  return items.map((item, index) => asTyped(item, Array.isArray(value) ? value[index] : parsed(item)));
}

function objectFrom(parse: () => unknown): Record<string, unknown> | undefined {
  try {
    const data = parse();
    return typeof data === "object" && data !== null && !Array.isArray(data) ? { ...data } : undefined;
  } catch {
    return undefined;
  }
}
