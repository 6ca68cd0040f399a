import { UserError } from "../../../base/errors.ts";
import { parseTime, parseUtcTime } from "../../../base/time.ts";

/** A row or an object from another program, in which any field may be missing: their schemas grew over time. */
export class Fields {
  readonly values: Record<string, unknown>;

  constructor(values: unknown) {
    this.values = typeof values === "object" && values !== null ? (values as Record<string, unknown>) : {};
  }

  static parse(json: string): Fields {
    return new Fields(parseJson(json, "It is not valid JSON."));
  }

  has(name: string): boolean {
    return (this.values[name] ?? "") !== "";
  }

  text(name: string): string | undefined {
    const value = this.values[name];
    if (value instanceof Uint8Array) return Buffer.from(value).toString();
    return this.has(name) && typeof value !== "object" ? String(value) : undefined;
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw new UserError(`"${name}" is missing.`);
    return text;
  }

  number(name: string): number | undefined {
    const value = Number(this.text(name));
    return Number.isFinite(value) ? value : undefined;
  }

  /** The time in the first of these fields that is set. With no zone it is UTC, as SQLite's `CURRENT_TIMESTAMP` is. */
  time(...names: string[]): number | undefined {
    return this.#firstTime(names, parseUtcTime);
  }

  /**
   * Like `time`, but a time with no zone is local. The result differs between machines, so no id may be derived from
   * it.
   */
  localTime(...names: string[]): number | undefined {
    return this.#firstTime(names, parseTime);
  }

  /** A list of words, kept as an array, as JSON text or with commas. */
  words(name: string): string[] {
    const text = this.text(name)?.trim();
    const list = text?.startsWith("[") ? parseJson(text, `"${name}" is not a valid JSON list.`) : text?.split(",");
    return [list ?? this.values[name]].flat().flatMap((word) => new Fields({ word }).text("word")?.trim() || []);
  }

  child(name: string): Fields {
    return new Fields(this.values[name]);
  }

  children(name: string): Fields[] {
    const list = this.values[name];
    return Array.isArray(list) ? list.map((each) => new Fields(each)) : [];
  }

  #firstTime(names: string[], parse: (given: string) => number): number | undefined {
    const name = names.find((each) => this.has(each) && this.values[each] !== 0);
    if (name === undefined) return undefined;
    const text = this.text(name);
    if (text === undefined) throw new UserError(`"${name}" is not a date.`);
    return parse(text);
  }
}

// The parser's own message quotes the text, which has not been redacted yet.
function parseJson(json: string, message: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new UserError(message, { cause });
  }
}
