import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bestSimilarity, packVectors } from "../../src/models/embed/quantise.ts";
import { VectorIndex } from "../../src/models/embed/vector-index.ts";

const DIMENSIONS = 384;

function vectorOf(seed: number) {
  const values = Float32Array.from(
    { length: DIMENSIONS },
    (_, index) => Bun.hash.xxHash32(`${seed} ${index}`) / 2 ** 31 - 1,
  );
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

test("after any saves and deletions, a small index agrees with a plain scan", () => {
  const step = fc.record({ key: fc.nat(30), seeds: fc.array(fc.nat(), { maxLength: 3 }) });
  const property = fc.property(fc.array(step, { maxLength: 60 }), fc.nat(), (steps, seed) => {
    const index = new VectorIndex(DIMENSIONS);
    const plain = new Map();
    const query = vectorOf(seed);
    for (const { key, seeds } of steps) {
      for (const each of [index, plain]) {
        if (seeds.length > 0) each.set(key, packVectors(seeds.map(vectorOf)));
        else each.delete(key);
      }
    }
    const found = index.nearest(query, 100);
    expect(found.map(({ key }) => key).sort()).toEqual([...plain.keys()].sort());
    for (const { key, similarity } of found) expect(similarity).toBeCloseTo(bestSimilarity(query, plain.get(key)), 2);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("the rough pass keeps a near neighbour, and a selective filter costs no recall", () => {
  const index = new VectorIndex(DIMENSIONS);
  for (let key = 0; key < 5000; key++) index.set(key, packVectors([vectorOf(key)]));
  const noise = vectorOf(-1);
  const query = vectorOf(4321).map((value, at) => 0.4 * value + 0.9 * noise[at]);

  expect(index.nearest(query, 1)[0].key).toBe(4321);
  expect(
    index
      .nearest(query, 10, (key) => key % 1000 === 7)
      .map(({ key }) => key)
      .sort((a, b) => a - b),
  ).toEqual([7, 1007, 2007, 3007, 4007]);
});
