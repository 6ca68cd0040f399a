import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import listed from "../../../../assets/prices.toml";
import { messageOf, UserError } from "../../../base/errors.ts";
import { parseToml } from "../../../base/toml.ts";
import { plainName, withoutDate } from "./model-names.ts";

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

/** The rates for a response whose prompt has more tokens than `above`. */
type LongPrice = Price & { above: number };
/** The rates that applied until the day `before`. */
type EarlierPrice = Price & { before: string; long?: LongPrice };

const STANDARD = new Map(Object.entries<Price>(listed.models));
const LONG = new Map(Object.entries<LongPrice>(listed.long));
const EARLIER = new Map(Object.entries<EarlierPrice[]>(listed.earlier));

/** The sizes of prompt beyond which some model costs more. */
export const PROMPT_STEPS = [
  ...new Set(
    [...LONG.values(), ...[...EARLIER.values()].flat().flatMap(({ long }) => long ?? [])].map(({ above }) => above),
  ),
];

export interface Prices {
  date: string;
  /** The models that the user's own table names. */
  overridden: string[];
  /** The rates of a response at that time, whose prompt has that many tokens. */
  of(model: string, at?: number, prompt?: number): Price;
}

function pricesPath(home: string): string {
  return join(home, "prices.toml");
}

/** The table that we ship, with each rate that the user's own table gives in place of ours. */
export function loadPrices(home: string): Prices {
  const own = new Map(Object.entries(readOwn(pricesPath(home))));
  const names = new Map<string, string[]>();
  return {
    date: listed.date,
    overridden: [...own.keys()],
    of(model, at = Date.now(), prompt = 0) {
      const forms = names.getOrInsertComputed(model, () => [plainName(model), withoutDate(model), model]);
      return Object.assign(listPrice(forms[0] ?? "", at, prompt), ...forms.map((form) => own.get(form)));
    },
  };
}

function listPrice(name: string, at: number, prompt: number): Price {
  const earlier = EARLIER.get(name)?.find(({ before }) => at < Date.parse(before));
  const long = earlier ? earlier.long : LONG.get(name);
  const rates: Price = long && prompt > long.above ? long : (earlier ?? STANDARD.get(name) ?? {});
  const { input, output, cache_read, cache_write, cache_write_hour } = rates;
  return { input, output, cache_read, cache_write, cache_write_hour };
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
