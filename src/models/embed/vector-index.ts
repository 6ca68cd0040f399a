import { countPassages, SCALE_BYTES } from "./quantise.ts";
import { RowPage } from "./row-page.ts";
import { MAX_WEIGHT, PAGE_ROWS, ScanKernel } from "./scan-kernel.ts";

export interface Neighbour {
  key: number;
  similarity: number;
}

const NO_ROW = -1;

// How many keys the rough pass hands to the exact one: the largest of these three.
const LEAST_CANDIDATES = 400;
const CANDIDATES_PER_RESULT = 8;
const CANDIDATE_SHARE = 1 / 250;

// Shared by all indexes, since fresh arrays for each query would be most of the worker's garbage.
let scratch = { distances: new Uint16Array(0), order: new Int32Array(0) };

/**
 * Finds the entries nearest to a query. Every passage is ranked roughly by the signs of its values, and the best few
 * hundred entries are then scored on their int8 values. An index with no more entries than that is exact.
 */
export class VectorIndex {
  private readonly kernel: ScanKernel;
  private readonly pages: RowPage[] = [];
  private readonly firstRows = new Map<number, number>();
  private rowCount = 0;
  private firstFreeRow = NO_ROW;

  constructor(private readonly dimensions: number) {
    this.kernel = ScanKernel.for(dimensions);
  }

  /** The number of keys. */
  get size(): number {
    return this.firstRows.size;
  }

  /** Replaces the key's passages with a copy of those in `packed`, which comes from `packVectors`. */
  set(key: number, packed: Uint8Array): void {
    const count = countPassages(packed, this.dimensions);
    const stride = SCALE_BYTES + this.dimensions;
    this.delete(key);
    let first = NO_ROW;
    for (let passage = 0; passage < count; passage++) {
      const row = this.takeRow();
      this.pageOf(row).write(row % PAGE_ROWS, packed.subarray(passage * stride, (passage + 1) * stride));
      this.label(row, key, first);
      first = row;
    }
    if (first !== NO_ROW) this.firstRows.set(key, first);
  }

  delete(key: number): void {
    let row = this.firstRows.get(key) ?? NO_ROW;
    while (row !== NO_ROW) {
      const next = this.nextRow(row);
      this.label(row, Number.NaN, this.firstFreeRow);
      this.firstFreeRow = row;
      row = next;
    }
    this.firstRows.delete(key);
  }

  /**
   * Distinct keys, best first, each with the cosine of its closest passage. A key that `accept` refuses takes no
   * candidate's place, so a selective filter costs time but no recall. `accept` must not search a `VectorIndex`.
   */
  nearest(query: Float32Array, limit: number, accept?: (key: number) => boolean): Neighbour[] {
    if (query.length !== this.dimensions) {
      throw new RangeError(`The query has ${query.length} dimensions and the index has ${this.dimensions}.`);
    }
    this.kernel.setQuery(query);
    const wanted = Math.max(LEAST_CANDIDATES, limit * CANDIDATES_PER_RESULT, this.size * CANDIDATE_SHARE);
    const order = this.rowsByDistance();
    const seen = new Set<number>();
    const candidates: Neighbour[] = [];
    for (let rank = 0; rank < order.length && candidates.length < wanted; rank++) {
      const row = order[rank] ?? 0;
      const key = this.pageOf(row).keys[row % PAGE_ROWS] ?? Number.NaN;
      if (Number.isNaN(key) || seen.has(key) || (accept && !accept(key))) continue;
      seen.add(key);
      candidates.push({ key, similarity: this.similarityOf(key) });
    }
    return candidates.sort((a, b) => b.similarity - a.similarity || a.key - b.key).slice(0, limit);
  }

  /** A counting sort, as the distances are small integers. */
  private rowsByDistance(): Int32Array {
    const { kernel, pages, rowCount } = this;
    if (scratch.order.length < pages.length * PAGE_ROWS) {
      const room = 2 * pages.length * PAGE_ROWS;
      scratch = { distances: new Uint16Array(room), order: new Int32Array(room) };
    }
    const { distances, order } = scratch;
    for (const [number, page] of pages.entries()) distances.set(kernel.distances(page.signs), number * PAGE_ROWS);
    const starts = new Int32Array(kernel.width * MAX_WEIGHT + 2);
    for (let row = 0; row < rowCount; row++) {
      const following = (distances[row] ?? 0) + 1;
      starts[following] = (starts[following] ?? 0) + 1;
    }
    for (let distance = 1; distance < starts.length; distance++) {
      starts[distance] = (starts[distance] ?? 0) + (starts[distance - 1] ?? 0);
    }
    for (let row = 0; row < rowCount; row++) {
      const distance = distances[row] ?? 0;
      const rank = starts[distance] ?? 0;
      starts[distance] = rank + 1;
      order[rank] = row;
    }
    return order.subarray(0, rowCount);
  }

  private similarityOf(key: number): number {
    let best = -1;
    for (let row = this.firstRows.get(key) ?? NO_ROW; row !== NO_ROW; row = this.nextRow(row)) {
      best = Math.max(best, this.pageOf(row).similarity(row % PAGE_ROWS, this.kernel));
    }
    return best;
  }

  /** The first page doubles as it fills, which keeps a small index small. Later pages start at full size. */
  private takeRow(): number {
    const free = this.firstFreeRow;
    if (free !== NO_ROW) {
      this.firstFreeRow = this.nextRow(free);
      return free;
    }
    const row = this.rowCount++;
    const number = Math.floor(row / PAGE_ROWS);
    const page = this.pages[number];
    if (row % PAGE_ROWS === (page?.capacity ?? 0)) {
      this.pages[number] = new RowPage(Math.min(PAGE_ROWS, Math.max(4, row * 2)), this.kernel.width, page);
    }
    return row;
  }

  /** A free row has NaN for its key. */
  private label(row: number, key: number, next: number): void {
    const page = this.pageOf(row);
    page.keys[row % PAGE_ROWS] = key;
    page.links[row % PAGE_ROWS] = next;
  }

  private nextRow(row: number): number {
    return this.pageOf(row).links[row % PAGE_ROWS] ?? NO_ROW;
  }

  private pageOf(row: number): RowPage {
    const page = this.pages[Math.floor(row / PAGE_ROWS)];
    if (!page) throw new RangeError(`Row ${row} is beyond the index.`);
    return page;
  }
}
