// Reads a value as the type that its parameter has. What is ambiguous is left as it is, for the schema to refuse.

import type { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import { quoted } from "../../base/text.ts";

export type Property = z.core.JSONSchema.JSONSchema;

/** What clients and models put where they mean to leave a parameter out. */
const NOTHING = /^(?:|null|undefined|none|nil|<nil>|\{\})$/i;
const DECIMAL = /^[+-]?\d+(?:\.\d+)?$/;
const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["1", true],
  ["false", false],
  ["no", false],
  ["0", false],
]);

export function meansNothing(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(meansNothing);
  return value === null || (typeof value === "string" && NOTHING.test(value.trim()));
}

export function coerce(name: string, value: unknown, property: Property): unknown {
  if (property.type === "array") return listOf(name, value, property.items as Property);
  if (Array.isArray(value)) return value.length > 1 ? value : coerce(name, value[0], property);
  // Only integers become strings. A decimal may have lost digits: version 1.10 arrives as 1.1.
  if (property.type === "string" && Number.isSafeInteger(value)) return String(value);
  if (typeof value !== "string" && typeof value !== "number") return value;
  const word = unquoted(String(value));
  if (property.enum) return choiceOf(word, property.enum as string[]) ?? value;
  if (property.type === "boolean") return BOOLEANS.get(word.toLowerCase()) ?? value;
  return property.type !== "string" && DECIMAL.test(word) ? Number(word) : value;
}

/** The one choice that differs from the word only in case, separators or a plural's `s`. */
export function choiceOf(word: string, choices: string[]): string | undefined {
  const stem = (text: string): string => text.toLowerCase().replace(/[\s_-]|s$/g, "");
  const alike = choices.filter((choice) => stem(choice) === stem(word));
  return alike.length === 1 ? alike[0] : alike.find((choice) => choice === word.toLowerCase());
}

/** JSON5 also reads the single quotes of a Python list or dictionary. */
export function parsedJson(text: string): unknown {
  try {
    return Bun.JSON5.parse(text);
  } catch {
    return undefined;
  }
}

function listOf(name: string, value: unknown, item: Property): unknown {
  if (isRecord(value)) return value;
  // A client may wrap the model's JSON array, still a string, in a list of its own.
  const items = Array.isArray(value)
    ? value.flatMap((each) => jsonList(name, each) ?? each)
    : itemsIn(name, value, item);
  return items.filter((each) => each !== null && each !== "").map((each) => coerce(name, each, item));
}

function itemsIn(name: string, value: unknown, item: Property): unknown[] {
  if (typeof value !== "string") return [value];
  const listed = jsonList(name, value);
  if (listed) return listed;
  // A tag or a choice is a word, but a path may hold commas and brackets, as `app/[id].tsx` does.
  if (name !== "tags" && !item.enum) {
    if (/,\s|\n|,.*\/|\.\w+,/.test(value.slice(0, 4096))) throw notAList(name, value);
    return [value];
  }
  return value
    .trim()
    .replace(/^\[(.*)\]$/s, "$1")
    .split(/[,\n]/)
    .map(unquoted);
}

function jsonList(name: string, value: unknown): unknown[] | undefined {
  if (typeof value !== "string" || !/^\s*(?:\[\s*["'{\]]|\{\s*["'])/.test(value)) return undefined;
  const parsed = parsedJson(value);
  if (Array.isArray(parsed)) return parsed;
  throw notAList(name, value);
}

function notAList(name: string, value: string): UsageError {
  return new UsageError(`${name} must be a JSON array of strings, such as ["a", "b"], and is ${quoted(value)}.`);
}

function unquoted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, "$2");
}
