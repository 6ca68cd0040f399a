import { parse, patch, stringify } from "@decimalturn/toml-patch";
import { isRecord } from "../../base/records.ts";
import { type Dialect, type KeyPath, lineEnding, valueAt, wrapped } from "./dialect.ts";

export const toml: Dialect = {
  parse: (text) => Bun.TOML.parse(text),

  set(text, path, value) {
    const section = isRecord(value) ? withNewSection(text, path, value) : undefined;
    if (section !== undefined) return section;
    const parentPath = path.slice(0, -1);
    if (valueAt(toml.parse(text), parentPath) === undefined) {
      return toml.set(text, parentPath, wrapped(path.at(-1), value));
    }
    return patched(text, path, (parent, key) => Reflect.set(parent, key, value));
  },

  remove: (text, path) => patched(text, path, Reflect.deleteProperty),
};

function patched(text: string, path: KeyPath, change: (parent: object, key: string) => void): string {
  const data: unknown = parse(text);
  const parent = valueAt(data, path.slice(0, -1));
  if (isRecord(parent)) change(parent, String(path.at(-1)));
  return patch(text, data);
}

/**
 * Appends a new table as text, since toml-patch would insert it between another table and that table's comment. Returns
 * undefined where TOML forbids the section: when the table exists, or its parent is written inline.
 */
function withNewSection(text: string, path: KeyPath, table: Record<string, unknown>): string | undefined {
  const header = path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join(".");
  const section = `[${header}]\n${stringify(table, { inlineTableStart: 0, bracketSpacing: false }).trim()}\n`;
  const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  const extended = text + (gap + section).replaceAll("\n", lineEnding(text));
  try {
    Bun.TOML.parse(extended);
    return extended;
  } catch {
    return undefined;
  }
}
