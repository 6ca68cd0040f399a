import type { Spend } from "./report-types.ts";
import { mergeUnpriced } from "./unpriced.ts";

/** Interpolated between the two nearest values. Null when there are none. */
export function quantile(values: number[], share: number): number | null {
  const sorted = Float64Array.from(values).sort();
  const position = share * (sorted.length - 1);
  const low = sorted[Math.floor(position)];
  const high = sorted[Math.ceil(position)];
  return low === undefined || high === undefined ? null : low + (high - low) * (position % 1);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Rounds away the floating-point error of a sum, at a precision far below a cent. */
export function dollars(amount: number): number {
  return Math.round(amount * 1e9) / 1e9;
}

export function totalOf(spends: Spend[]): Spend {
  const total = (kind: Exclude<keyof Spend, "cost" | "unpriced">): number => sum(spends.map((spend) => spend[kind]));
  const costs = spends.flatMap(({ cost }) => cost ?? []);
  return {
    responses: total("responses"),
    input: total("input"),
    output: total("output"),
    cache_read: total("cache_read"),
    cache_write: total("cache_write"),
    tokens: total("tokens"),
    cost: costs.length > 0 ? dollars(sum(costs)) : null,
    unpriced_tokens: total("unpriced_tokens"),
    unpriced: mergeUnpriced(spends.flatMap(({ unpriced }) => unpriced)),
  };
}

export function groupsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  return [...Map.groupBy(items, keyOf).values()] as [Item, ...Item[]][];
}
