// Clients change their rows often, so every field is checked where it is used.
import { isRecord } from "../../base/records.ts";

export function parseRecord(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** An object's fields. Any other value has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function recordsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** The text of a string, or of a list of strings and content blocks. Images and the like have none. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content) ?? "";
  return content.flatMap((block) => stringOf(isRecord(block) ? block.text : block) ?? []).join("\n");
}

export function digest(...parts: (string | Uint8Array)[]): string {
  const hasher = new Bun.CryptoHasher("sha256");
  for (const part of parts) hasher.update(part).update("\0");
  return hasher.digest("hex").slice(0, 32);
}

const MAX_DEPTH = 32;

/** A copy of a JSON value with `change` applied to each string. What is nested too deep to follow becomes null. */
export function mapStrings(
  value: unknown,
  change: (text: string, field: string) => string,
  field = "",
  depth = 0,
): unknown {
  if (typeof value === "string") return change(value, field);
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, field, depth + 1));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      // A key can be someone's text too, such as a path.
      /^[a-z_]*$/.test(key) ? key : change(key, ""),
      mapStrings(item, change, key, depth + 1),
    ]),
  );
}

/** A count in a usage record. Anything but a positive whole number counts as none. */
export function tokensAt(usage: unknown, kind: string): number {
  const amount = isRecord(usage) ? usage[kind] : undefined;
  return typeof amount === "number" && Number.isSafeInteger(amount) && amount > 0 ? amount : 0;
}
