import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { parseTime } from "../base/time.ts";

// The fields that JSON Lines and shared notes have in common, as leniently as people write them.

export const NAME = z.union([z.string(), z.number().transform(String)], "expected text");
export const FULL_ID = z.string().regex(/^[0-9a-f]{24}$/, "expected 24 hex digits");
export const WORD = z.string().trim().toLowerCase();
export const TIME = z.union([z.string(), z.number()], "expected a date").transform(parseTime);
export const IMPORTANCE = z.coerce.number().pipe(z.int().min(1).max(5));
export const TAGS = z.union([z.array(NAME), NAME.transform((list) => list.split(","))], "expected a list of tags");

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
