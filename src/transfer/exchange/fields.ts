import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { parseUtcTime } from "../../base/time.ts";

// The fields that JSON Lines and shared notes have in common, as leniently as people write them.

export const NAME = z.union([z.string(), z.number().transform(String)], "expected text");
export const FULL_ID = z.string().regex(/^[0-9a-f]{24}$/, "expected 24 hex digits");
export const WORD = z.string().trim().toLowerCase();
/** With no zone it is UTC, or one file would mean another instant, and give other ids, on each machine. */
export const TIME = z.union([z.string(), z.number()], "expected a date").transform(parseUtcTime);
const ONE_TO_FIVE = "expected a whole number from 1 to 5";
export const IMPORTANCE = z.coerce.number(ONE_TO_FIVE).refine((value) => [1, 2, 3, 4, 5].includes(value), ONE_TO_FIVE);
export const TAGS = z.union([z.array(NAME), NAME.transform((list) => list.split(","))], "expected a list of tags");

/**
 * The format of exports, shared notes and sync. Raise it when an older reader would misread a record or drop a part.
 */
export const FORMAT_VERSION = 1;

/** A record without the field was written by hand or by another program, and is read as the first version. */
export function refuseNewerFormat({ moorline: version }: Record<string, unknown>): void {
  if (version === undefined || version === null || Number(version) === FORMAT_VERSION) return;
  throw new UserError(
    Number(version) > FORMAT_VERSION
      ? `It is in format ${Number(version)}, from a newer Moorline; this one reads format ${FORMAT_VERSION}. Upgrade Moorline.`
      : `"moorline" is the version of its format. Set it to ${FORMAT_VERSION}, or leave it out.`,
  );
}

/** Null and the empty string stand for a missing field. */
export function parseFields<Schema extends z.ZodType>(schema: Schema, given: object): z.output<Schema> {
  const present = Object.entries(given).filter(([key, value]) => value !== null && (value !== "" || key === "text"));
  const { success, data, error } = schema.safeParse(Object.fromEntries(present), { reportInput: true });
  if (success) return data;
  const problems = error.issues.map(({ path, input, message }) =>
    input === undefined ? `"${path.join(".")}" is missing` : `"${path.join(".")}": ${message}`,
  );
  throw new UserError(`${problems.slice(0, 3).join("; ")}.`);
}

export function withoutNulls(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
}
