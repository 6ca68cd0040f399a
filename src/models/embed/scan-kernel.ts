import { assemble } from "./macros.ts" with { type: "macro" };
import { countPassages, inverseLength, SCALE_BYTES } from "./quantise.ts";

interface Exports {
  memory: WebAssembly.Memory;
  distances(probe: number, rows: number, rowBytes: number, count: number, out: number): void;
  dot(query: number, row: number, length: number): number;
}

/** How many rows are copied in at once. Their signs then stay in the processor's cache. */
const PAGE_ROWS = 512;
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
function packSigns(codes: Int32Array, firstCode: number, signs: Int32Array, firstSign: number, words: number): void {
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
  private readonly width: number;
  /** The size of one passage's signs. */
  readonly rowBytes: number;
  private readonly wasm = new WebAssembly.Instance(program).exports as unknown as Exports;
  private readonly query: Int16Array;
  private readonly probe: Int32Array;
  /** One packed passage, and its two parts. */
  private readonly passage: Uint8Array;
  private readonly scale: Float32Array;
  private readonly codes: Int32Array;
  private readonly signs: Uint8Array;
  private readonly results: Uint16Array;

  static for(dimensions: number): ScanKernel {
    const kernel = ScanKernel.shared.get(dimensions) ?? new ScanKernel(dimensions);
    ScanKernel.shared.set(dimensions, kernel);
    return kernel;
  }

  private constructor(private readonly dimensions: number) {
    const width = Math.ceil(dimensions / (BLOCK_BYTES * 8)) * BLOCK_BYTES * 8;
    const { memory } = this.wasm;
    memory.grow(Math.ceil((width * 4 + PAGE_ROWS * (width / 8 + 2)) / WASM_PAGE_BYTES));
    const after = (view: ArrayBufferView): number => view.byteOffset + view.byteLength;
    this.width = width;
    this.rowBytes = width / 8;
    this.query = new Int16Array(memory.buffer, 0, width);
    this.probe = new Int32Array(memory.buffer, after(this.query), (3 * width) / 32);
    this.scale = new Float32Array(memory.buffer, after(this.probe) + BLOCK_BYTES - SCALE_BYTES, 1);
    this.codes = new Int32Array(memory.buffer, after(this.scale), width / 4);
    this.passage = new Uint8Array(memory.buffer, this.scale.byteOffset, SCALE_BYTES + width);
    this.signs = new Uint8Array(memory.buffer, after(this.codes), PAGE_ROWS * this.rowBytes);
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

  /** Fills `into` with a rough distance from the query for each of the first rows of `signs`. */
  distances(signs: Uint8Array, into: Uint16Array): void {
    const { rowBytes } = this;
    for (let first = 0; first < into.length; first += PAGE_ROWS) {
      const count = Math.min(PAGE_ROWS, into.length - first);
      this.signs.set(signs.subarray(first * rowBytes, (first + count) * rowBytes));
      this.wasm.distances(this.probe.byteOffset, this.signs.byteOffset, rowBytes, count, this.results.byteOffset);
      into.set(this.results.subarray(0, count), first);
    }
  }

  /** The cosine between the query and a packed entry's closest passage. */
  similarity(packed: Uint8Array): number {
    const stride = SCALE_BYTES + this.dimensions;
    let best = -1;
    for (let start = 0; start < packed.length; start += stride) {
      this.passage.set(packed.length === stride ? packed : packed.subarray(start, start + stride));
      const dot = this.wasm.dot(this.query.byteOffset, this.codes.byteOffset, this.width);
      best = Math.max(best, (dot * (this.scale[0] as number)) / QUERY_UNIT);
    }
    return best;
  }

  /** A row of signs for each passage of a packed entry. These are stored, so their layout must not change. */
  signsOf(packed: Uint8Array): Uint8Array {
    const stride = SCALE_BYTES + this.dimensions;
    const words = this.width / 32;
    const signs = new Int32Array(countPassages(packed, this.dimensions) * words);
    for (let row = 0; row * stride < packed.length; row++) {
      this.passage.set(packed.subarray(row * stride, (row + 1) * stride));
      packSigns(this.codes, 0, signs, row * words, words);
    }
    return new Uint8Array(signs.buffer);
  }
}
