/** The path to a value: object keys and array indexes. */
export type KeyPath = (string | number)[];

/** A config syntax. Edits return the new text and leave the rest of it as it was. */
export interface Dialect {
  /** Throws when the text is not valid. */
  parse(text: string): unknown;
  /** Adds or replaces one value, creating the tables and lists that lead to it. */
  set(text: string, path: KeyPath, value: unknown): string;
  remove(text: string, path: KeyPath): string;
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), root);
}

/** `{ [key]: value }` for an object key, and `[value]` for an array index. */
export function wrapped(key: string | number | undefined, value: unknown): unknown {
  return typeof key === "string" ? { [key]: value } : [value];
}

export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
