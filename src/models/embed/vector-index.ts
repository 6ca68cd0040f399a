import { MAX_WEIGHT, ScanKernel } from "./scan-kernel.ts";

export interface Neighbour {
  key: number;
  similarity: number;
}

/** Gives the packed vectors of those of the keys that have any. */
export type VectorReader = (keys: number[]) => [key: number, packed: Uint8Array][];

// How many keys the rough pass hands to the exact one: the largest of these three.
const LEAST_CANDIDATES = 400;
const CANDIDATES_PER_RESULT = 8;
const CANDIDATE_SHARE = 1 / 250;
/** The vectors that were read are kept up to this size, by all indexes together. */
const KEPT_BYTES = 40 << 20;
/** How many rows are looked at to judge how near the nearest are. */
const SAMPLED_ROWS = 4096;
/** A distance and a row are sorted as one number. */
const ROW_RANGE = 2 ** 32;

let keptBytes = 0;
// Shared by all indexes, since a fresh array for each query would be most of the worker's garbage.
let scratch = new Uint16Array(0);

/**
 * Finds the entries nearest to a query. It holds only the signs of their vectors, a row for each passage, and ranks
 * those roughly. The best few hundred entries are then read and scored on their int8 values. An index with no more
 * entries than that is exact.
 */
export class VectorIndex {
  readonly #kernel: ScanKernel;
  readonly #kept = new Map<number, Uint8Array>();
  #keys = new Float64Array(0);
  #signs = new Uint8Array(0);
  #rows = 0;
  #highestKey = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly dimensions: number,
    private readonly read: VectorReader,
  ) {
    this.#kernel = ScanKernel.for(dimensions);
  }

  /** Adds keys that the index does not have, each with the signs of its passages. */
  add(entries: [key: number, signs: Uint8Array][]): void {
    const { rowBytes } = this.#kernel;
    for (const [key, signs] of entries) {
      const end = this.#rows + signs.length / rowBytes;
      this.#makeRoom(end);
      this.#signs.set(signs, this.#rows * rowBytes);
      while (this.#rows < end) this.#keys[this.#rows++] = key;
      this.#highestKey = Math.max(this.#highestKey, key);
    }
  }

  /** Takes one pass over the rows, however many keys go. New entries have the highest keys, and cost none. */
  delete(keys: number[]): void {
    const gone = new Set(keys.filter((key) => key <= this.#highestKey));
    if (gone.size === 0) return;
    for (const key of gone) {
      keptBytes -= this.#kept.get(key)?.length ?? 0;
      this.#kept.delete(key);
    }
    const [lowest, highest] = [Math.min(...gone), Math.max(...gone)];
    const { rowBytes } = this.#kernel;
    for (let row = this.#rows - 1; row >= 0; row--) {
      const key = this.#keys[row] as number;
      if (key < lowest || key > highest || !gone.has(key)) continue;
      const last = --this.#rows;
      this.#keys.copyWithin(row, last, last + 1);
      this.#signs.copyWithin(row * rowBytes, last * rowBytes, (last + 1) * rowBytes);
    }
  }

  /**
   * Distinct keys, best first, each with the cosine of its closest passage. A key that `accept` refuses takes no
   * candidate's place, so a selective filter costs time but no recall. `accept` must not search a `VectorIndex`.
   */
  nearest(query: Float32Array, limit: number, accept?: (key: number) => boolean): Neighbour[] {
    if (query.length !== this.dimensions) {
      throw new RangeError(`The query has ${query.length} dimensions and the index has ${this.dimensions}.`);
    }
    this.#kernel.setQuery(query);
    const wanted = Math.max(LEAST_CANDIDATES, limit * CANDIDATES_PER_RESULT, this.#rows * CANDIDATE_SHARE);
    return this.#scored(this.#candidates(wanted, accept))
      .sort((a, b) => b.similarity - a.similarity || a.key - b.key)
      .slice(0, limit);
  }

  /** Sorts only the nearest rows, and widens that band if it holds too few keys. */
  #candidates(wanted: number, accept?: (key: number) => boolean): Set<number> {
    if (scratch.length < this.#rows) scratch = new Uint16Array(this.#keys.length);
    const distances = scratch.subarray(0, this.#rows);
    this.#kernel.distances(this.#signs, distances);
    const farthest = this.dimensions * MAX_WEIGHT;
    const keys = new Set<number>();
    for (let rows = 2 * wanted, from = 0; from <= farthest; rows *= 8) {
      const to = Math.max(from, reachOf(distances, rows, farthest));
      for (const ranked of rowsBetween(distances, from, to)) {
        const key = this.#keys[ranked % ROW_RANGE] as number;
        if ((!accept || accept(key)) && keys.add(key).size >= wanted) return keys;
      }
      from = to + 1;
    }
    return keys;
  }

  #scored(keys: Set<number>): Neighbour[] {
    const scored: Neighbour[] = [];
    const unread: number[] = [];
    for (const key of keys) {
      const packed = this.#kept.get(key);
      if (packed) scored.push({ key, similarity: this.#kernel.similarity(packed) });
      else unread.push(key);
    }
    for (const [key, packed] of unread.length > 0 ? this.read(unread) : []) {
      scored.push({ key, similarity: this.#kernel.similarity(packed) });
      if (keptBytes >= KEPT_BYTES) continue;
      this.#kept.set(key, packed);
      keptBytes += packed.length;
    }
    return scored;
  }

  #makeRoom(rows: number): void {
    if (rows <= this.#keys.length) return;
    const room = Math.max(rows, 2 * this.#keys.length);
    // A transfer frees the old arrays at once, which at a million rows are too large to leave to the collector.
    this.#keys = new Float64Array(this.#keys.buffer.transfer(room * Float64Array.BYTES_PER_ELEMENT));
    this.#signs = new Uint8Array(this.#signs.buffer.transfer(room * this.#kernel.rowBytes));
  }
}

/** The distance within which about this many rows lie, judged by a sample. */
function reachOf(distances: Uint16Array, rows: number, farthest: number): number {
  const step = Math.ceil(distances.length / SAMPLED_ROWS);
  const counts = new Int32Array(farthest + 1);
  for (let row = 0; row < distances.length; row += step) (counts[distances[row] as number] as number)++;
  let reach = 0;
  for (let within = counts[0] as number; within * step < rows && reach < farthest; )
    within += counts[++reach] as number;
  return reach;
}

/** The rows at these distances, nearest first, each with its distance in the high part. */
function rowsBetween(distances: Uint16Array, from: number, to: number): Float64Array {
  const found: number[] = [];
  for (let row = 0; row < distances.length; row++) {
    const distance = distances[row] as number;
    if (distance <= to && distance >= from) found.push(distance * ROW_RANGE + row);
  }
  return new Float64Array(found).sort();
}
