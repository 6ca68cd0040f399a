import { UserError } from "../../../base/errors.ts";
import { isAmbiguousDate, parseTime } from "../../../base/time.ts";
import type { Warn } from "../import-record.ts";
import { isPlaceholder, type Property } from "./properties.ts";

const YES = /^(true|yes|y|on|1|x)$/i;
export const NO = /^(false|no|n|off|0|none|null|n\/a|-)$/i;
/** These would give the day of the import, not of the note. */
const RELATIVE = /^(today|yesterday|\d+[hdw])$/i;

/** `Date Created`, `date_created` and `dateCreated` are one field. */
const keyOf = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** A note's properties by type. One that cannot be read counts as missing, and is named in a warning. */
export class NoteFields {
  readonly #byKey: Map<string, Property[]>;
  readonly #used = new Set<string>();

  constructor(
    properties: Property[],
    readonly warn: Warn = () => {},
  ) {
    const filled = properties.filter(([, value]) => [value].flat().some((each) => (each ?? "") !== ""));
    this.#byKey = Map.groupBy(filled, ([name]) => keyOf(name));
  }

  /** Every value of these fields. */
  list(...names: string[]): string[] {
    return names.flatMap((name) =>
      this.#values(name).flatMap((value) => {
        if (value === undefined) this.warn("These fields hold neither text nor a list, and were ignored.", name);
        else if (isPlaceholder(value)) this.warn("These fields hold a template's placeholder, and were ignored.", name);
        else return value;
        return [];
      }),
    );
  }

  /** The first of these fields that is set. */
  text(...names: string[]): string | undefined {
    return names.map((name) => [...new Set(this.list(name))].join(", ")).find(Boolean);
  }

  /** For a field that people also use in ways of their own. With no value that `read` knows, it stays unused. */
  choice<Value>(name: string, read: (text: string) => Value | undefined): Value | undefined {
    const values = this.#values(name).map((text) => (text === undefined ? undefined : read(text)));
    const known = values.findLast((value) => value !== undefined);
    if (known === undefined) this.#used.delete(keyOf(name));
    return known;
  }

  /** The first of these fields that holds a time, on the user's clock unless it names a zone. */
  time(...names: string[]): number | undefined {
    for (const name of names) {
      const text = this.text(name)?.replace(/^\[\[(.*)\]\]$/, "$1");
      const time = text && timeIn(text);
      if (time) return time;
      if (!text) continue;
      const cause = isAmbiguousDate(text) ? "could put the day or the month first" : "are not dates";
      this.warn(`These fields ${cause}, and were ignored. Write 2026-03-31 or 2026-03-31T14:00.`, name);
    }
    return undefined;
  }

  /** For a field that holds a note back. Anything but a clear no counts as yes. */
  isGuarded(name: string): boolean {
    const values = this.#values(name).filter((value) => !NO.test(value ?? ""));
    if (values.some((value = "") => !YES.test(value) && !timeIn(value))) {
      this.warn("These fields are neither true nor false, and were taken as true.", name);
    }
    return values.length > 0;
  }

  /** The fields that nothing has asked for. */
  unused(): Property[] {
    return [...this.#byKey].flatMap(([key, properties]) => (this.#used.has(key) ? [] : properties));
  }

  passOver(...names: string[]): void {
    for (const name of names) this.#used.add(keyOf(name));
  }

  /** Undefined stands for a value that is itself a set of fields. */
  #values(name: string): (string | undefined)[] {
    this.#used.add(keyOf(name));
    return (this.#byKey.get(keyOf(name)) ?? [])
      .flatMap(([, value]) => [value].flat(3))
      .filter((value) => value !== null && value !== undefined)
      .map((value) => (typeof value === "object" ? undefined : String(value).trim()))
      .filter((value) => value !== "");
  }
}

export function timeIn(text: string): number | undefined {
  try {
    const time = RELATIVE.test(text) ? undefined : parseTime(text);
    // Go's zero time, which Hugo writes for no date, is in the year 1.
    return time !== undefined && time > Date.UTC(1000, 0) ? time : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
