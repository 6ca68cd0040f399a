import { assemble } from "./macros.ts" with { type: "macro" };
import { inverseLength } from "./quantise.ts";

interface Exports {
  memory: WebAssembly.Memory;
  distances(probe: number, rows: number, rowBytes: number, count: number, out: number): void;
  dot(query: number, row: number, length: number): number;
}

/** The most rows that one call of `distances` takes. Their signs then stay in the processor's cache. */
export const PAGE_ROWS = 1024;
export const MAX_WEIGHT = 3;

const BLOCK_BYTES = 16;
const WASM_PAGE_BYTES = 65_536;
const QUERY_UNIT = 32_767;
/** The step between weights, in standard deviations of the query's values. Near the best for four levels of a normal. */
const WEIGHT_STEP = 0.65;

const program = new WebAssembly.Module(Uint8Array.fromBase64(await assemble("scan.wat")));

/**
 * Packs the signs of 32 int8 values into each word of `signs`. The bits end up shuffled, which is harmless as long as
 * rows and queries both come through here.
 */
export function packSigns(
  codes: Int32Array,
  firstCode: number,
  signs: Int32Array,
  firstSign: number,
  words: number,
): void {
  for (let word = 0; word < words; word++) {
    let bits = 0;
    for (let shift = 0; shift < 8; shift++) bits |= ((codes[firstCode + word * 8 + shift] ?? 0) & 0x80808080) >>> shift;
    signs[firstSign + word] = bits;
  }
}

/**
 * Compares one query at a time with rows that are copied in. The rows live in ordinary arrays because WebAssembly
 * memory is costly to create and never shrinks.
 */
export class ScanKernel {
  private static readonly shared = new Map<number, ScanKernel>();

  /** The dimensions, padded with zeros until a row's signs fill whole blocks. */
  readonly width: number;
  private readonly wasm = new WebAssembly.Instance(program).exports as unknown as Exports;
  private readonly query: Int16Array;
  private readonly probe: Int32Array;
  private readonly row: Int32Array;
  private readonly signs: Int32Array;
  private readonly results: Uint16Array;

  static for(dimensions: number): ScanKernel {
    const kernel = ScanKernel.shared.get(dimensions) ?? new ScanKernel(dimensions);
    ScanKernel.shared.set(dimensions, kernel);
    return kernel;
  }

  private constructor(dimensions: number) {
    const width = Math.ceil(dimensions / (BLOCK_BYTES * 8)) * BLOCK_BYTES * 8;
    const { memory } = this.wasm;
    memory.grow(Math.ceil((width * 4 + PAGE_ROWS * (width / 8 + 2)) / WASM_PAGE_BYTES));
    const after = (view: ArrayBufferView): number => view.byteOffset + view.byteLength;
    this.width = width;
    this.query = new Int16Array(memory.buffer, 0, width);
    this.probe = new Int32Array(memory.buffer, after(this.query), (3 * width) / 32);
    this.row = new Int32Array(memory.buffer, after(this.probe), width / 4);
    this.signs = new Int32Array(memory.buffer, after(this.row), (PAGE_ROWS * width) / 32);
    this.results = new Uint16Array(memory.buffer, after(this.signs), PAGE_ROWS);
  }

  setQuery(query: Float32Array): void {
    const scale = inverseLength(query);
    const perWeight = Math.sqrt(query.length) / WEIGHT_STEP;
    const negative = new Int8Array(this.width);
    const low = new Int8Array(this.width);
    const high = new Int8Array(this.width);
    query.forEach((value, i) => {
      this.query[i] = Math.round(value * scale * QUERY_UNIT);
      const weight = Math.min(MAX_WEIGHT, Math.round(Math.abs(value * scale) * perWeight));
      negative[i] = value < 0 ? -1 : 0;
      low[i] = -(weight & 1);
      high[i] = -(weight >> 1);
    });
    const blockWords = BLOCK_BYTES / 4;
    [negative, low, high].forEach((plane, position) => {
      for (let word = 0; word < this.width / 32; word += blockWords) {
        packSigns(new Int32Array(plane.buffer), word * 8, this.probe, word * 3 + position * blockWords, blockWords);
      }
    });
  }

  /** A rough distance from the query for each row of signs. The next call overwrites the result. */
  distances(signs: Int32Array): Uint16Array {
    const rowBytes = this.width / 8;
    const count = signs.byteLength / rowBytes;
    this.signs.set(signs);
    this.wasm.distances(this.probe.byteOffset, this.signs.byteOffset, rowBytes, count, this.results.byteOffset);
    return this.results.subarray(0, count);
  }

  /** The dot product of the unit-length query with one row of int8 values. */
  dot(codes: Int32Array): number {
    this.row.set(codes);
    return this.wasm.dot(this.query.byteOffset, this.row.byteOffset, this.width) / QUERY_UNIT;
  }
}
