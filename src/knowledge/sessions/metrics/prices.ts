import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import listed from "../../../../assets/prices.toml";
import { messageOf, UserError } from "../../../base/errors.ts";
import { parseToml } from "../../../base/toml.ts";

const RATE = z.number().min(0).optional();
const PRICE = z.strictObject({
  input: RATE,
  output: RATE,
  cache_read: RATE,
  cache_write: RATE,
  cache_write_hour: RATE,
});
const OWN_TABLE = z.strictObject({ date: z.unknown().optional(), models: z.record(z.string(), PRICE).default({}) });

/** Dollars per million tokens. */
export type Price = z.output<typeof PRICE>;

export interface Prices {
  date: string;
  /** The models that the user's own table names. */
  overridden: string[];
  of(model: string): Price;
}

function pricesPath(home: string): string {
  return join(home, "prices.toml");
}

/** The table that we ship, with each rate that the user's own table gives in place of ours. */
export function loadPrices(home: string): Prices {
  const shipped = new Map(Object.entries<Price>(listed.models));
  const own = new Map(Object.entries(readOwn(pricesPath(home))));
  return {
    date: listed.date,
    overridden: [...own.keys()],
    of(model) {
      const family = model.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, "");
      return { ...shipped.get(family), ...own.get(family), ...own.get(model) };
    },
  };
}

function readOwn(path: string): Record<string, Price> {
  if (!existsSync(path)) return {};
  try {
    return OWN_TABLE.parse(parseToml(readFileSync(path))).models;
  } catch (cause) {
    const [issue] = cause instanceof z.ZodError ? cause.issues : [];
    const problem = issue ? [...issue.path, issue.message].join(": ") : messageOf(cause);
    throw new UserError(
      `${path} cannot be read (${problem}). Under [models], write lines such as "gpt-5.5" = { input = 5, output = 30 }.`,
      { cause },
    );
  }
}
