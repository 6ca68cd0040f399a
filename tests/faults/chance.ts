/** Numbers in [0, 1) that are the same for the same seed. */
export function chance(seed: number | string) {
  let drawn = 0;
  const next = () => Number(Bun.hash.xxHash64(`${seed} ${drawn++}`) >> 11n) / 2 ** 53;
  const below = (limit: number) => Math.floor(next() * limit);
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)] as Item;
  const words = (count: number) => Array.from({ length: count }, () => pick(WORDS)).join(" ");
  return { next, below, pick, words };
}

export type Chance = ReturnType<typeof chance>;

const WORDS = `invoice ledger cache retry socket parser schema token queue branch deploy rollback timeout header cursor
  buffer index locale refund webhook cluster replica session cookie quota tenant bucket stream batch signal`.split(
  /\s+/,
);

export const times = <Item>(length: number, make: (n: number) => Item) => Array.from({ length }, (_, n) => make(n));
