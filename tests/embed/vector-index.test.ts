import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bestSimilarity, packVectors } from "../../src/models/embed/quantise.ts";
import { ScanKernel } from "../../src/models/embed/scan-kernel.ts";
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

/** An index over a plain map of packed vectors. `set` with no vectors deletes. */
function indexed() {
  const plain = new Map();
  const index = new VectorIndex(DIMENSIONS, (keys) => keys.map((key) => [key, plain.get(key)]));
  const set = (key: number, vectors: Float32Array[]) => {
    plain.delete(key);
    index.delete([key]);
    if (vectors.length === 0) return;
    const signs = ScanKernel.for(DIMENSIONS).signsOf(plain.set(key, packVectors(vectors)).get(key));
    index.add([[key, signs]]);
  };
  return { index, plain, set };
}

test("after any saves and deletions, a small index agrees with a plain scan", () => {
  const step = fc.record({ key: fc.nat(30), seeds: fc.array(fc.nat(), { maxLength: 3 }) });
  const property = fc.property(fc.array(step, { maxLength: 60 }), fc.nat(), (steps, seed) => {
    const { index, plain, set } = indexed();
    const query = vectorOf(seed);
    for (const { key, seeds } of steps) {
      set(key, seeds.map(vectorOf));
      // A search keeps the vectors that it read, which a later change must not leave in use.
      if (key % 3 === 0) index.nearest(query, 1);
    }
    const found = index.nearest(query, 100);
    expect(found.map(({ key }) => key).sort()).toEqual([...plain.keys()].sort());
    for (const { key, similarity } of found) expect(similarity).toBeCloseTo(bestSimilarity(query, plain.get(key)), 2);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("the rough pass keeps a near neighbour, and a selective filter costs no recall", () => {
  const { index, set } = indexed();
  for (let key = 0; key < 5000; key++) set(key, [vectorOf(key)]);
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

test("the stored signs of a vector never change", () => {
  const signs = ScanKernel.for(DIMENSIONS).signsOf(packVectors([vectorOf(1)]));
  expect(signs.toHex()).toMatchInlineSnapshot(
    `"430bcd9a87aa398b49f0cb9ca4f154c07d8b422e3505521ff1fd5a66426856cb2d8b0eabdbeba3aa88256b4a7536b575"`,
  );
});
