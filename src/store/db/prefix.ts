import { UserError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Store } from "./store.ts";

export const MIN_PREFIX_CHARS = 4;

/** The row of `select` whose id starts as given, if there is one. Brackets are allowed, as ids are cited in them. */
export function rowByPrefix<Row extends { id: string }>(store: Store, select: string, given: string): Row | undefined {
  const prefix = given
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, "");
  if (prefix.length < MIN_PREFIX_CHARS) {
    throw new UserError(`${quoted(given)} is too short for an id. Give at least ${MIN_PREFIX_CHARS} characters of it.`);
  }
  const [row, second] = store.all<Row>(`SELECT * FROM (${select}) WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2`, prefix);
  if (!row || !second) return row;
  throw new UserError(`${quoted(given)} starts several ids, such as ${row.id} and ${second.id}. Give more of it.`);
}
