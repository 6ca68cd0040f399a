import { UMAP } from "umap-js";
import { SCALE_BYTES } from "./quantise.ts";

const NEIGHBOURS = 10;
const EPOCHS = 120;

export type Point = [x: number, y: number];

/** Lays packed vectors out on a plane with UMAP, by their first passages. The same vectors give the same picture. */
export async function project(packed: Uint8Array[], dimensions: number): Promise<Point[]> {
  // UMAP needs more points than this, so they are put at the corners of a square.
  if (packed.length < 4) return packed.map((_, index) => [index % 2, index >> 1]);
  const nNeighbors = Math.min(NEIGHBOURS, packed.length - 1);
  const umap = new UMAP({ nNeighbors, nEpochs: EPOCHS, minDist: 0.3, random: seeded() });
  const nearest = distanceRows(packed, dimensions).map((row) => nearestIn(row, nNeighbors));
  // An exact search is much quicker than the library's approximate one, for as few points as can be drawn.
  umap.setPrecomputedKNN(
    nearest.map((row) => row.map(({ index }) => index)),
    nearest.map((row) => row.map(({ distance }) => distance)),
  );
  // With the neighbours given, UMAP only counts its input, so placeholders do.
  return (await umap.fitAsync(packed.map(() => [0]))) as Point[];
}

/** The cosine distance of every pair. */
function distanceRows(packed: Uint8Array[], dimensions: number): Float32Array[] {
  const points = packed.map(({ buffer, byteOffset }) => ({
    scale: new DataView(buffer, byteOffset).getFloat32(0, true),
    codes: new Int8Array(buffer, byteOffset + SCALE_BYTES, dimensions),
    row: new Float32Array(packed.length),
  }));
  for (const [i, one] of points.entries()) {
    for (const [j, other] of points.slice(0, i).entries()) {
      const distance = Math.max(1 - dot(one.codes, other.codes) * one.scale * other.scale, 0);
      one.row[j] = distance;
      other.row[i] = distance;
    }
  }
  return points.map(({ row }) => row);
}

function dot(one: Int8Array, other: Int8Array): number {
  let sum = 0;
  for (let i = 0; i < one.length; i++) sum = (sum + (one[i] as number) * (other[i] as number)) | 0;
  return sum;
}

function nearestIn(row: Float32Array, amount: number): { index: number; distance: number }[] {
  const furthest = row.toSorted()[amount - 1] ?? 0;
  const near: { index: number; distance: number }[] = [];
  row.forEach((distance, index) => {
    if (distance <= furthest) near.push({ index, distance });
  });
  return near.sort((a, b) => a.distance - b.distance).slice(0, amount);
}

/** A linear congruential generator. */
function seeded(): () => number {
  let state = 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
