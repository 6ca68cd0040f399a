import { SCALE_BYTES } from "./quantise.ts";
import { packSigns, type ScanKernel } from "./scan-kernel.ts";

/** A fixed number of the index's rows, each one passage, with a column per field. */
export class RowPage {
  readonly keys: Float64Array;
  /** The next row of the same key, or of the free list. */
  readonly links: Int32Array;
  readonly signs: Int32Array;
  private readonly scales: Float32Array;
  private readonly codes: Uint8Array;
  private readonly codeWords: Int32Array;

  /** Starts with a copy of `smaller`'s rows, if given. */
  constructor(
    readonly capacity: number,
    private readonly width: number,
    smaller?: RowPage,
  ) {
    this.keys = new Float64Array(capacity);
    this.links = new Int32Array(capacity);
    this.signs = new Int32Array((capacity * width) / 32);
    this.scales = new Float32Array(capacity);
    this.codes = new Uint8Array(capacity * width);
    this.codeWords = new Int32Array(this.codes.buffer);
    if (!smaller) return;
    for (const column of ["keys", "links", "signs", "scales", "codes"] as const) this[column].set(smaller[column]);
  }

  /** `passage` is one passage of a packed entry. */
  write(slot: number, passage: Uint8Array): void {
    const { width } = this;
    this.scales[slot] = new DataView(passage.buffer, passage.byteOffset).getFloat32(0, true);
    this.codes.set(passage.subarray(SCALE_BYTES), slot * width);
    packSigns(this.codeWords, (slot * width) / 4, this.signs, (slot * width) / 32, width / 32);
  }

  similarity(slot: number, kernel: ScanKernel): number {
    const words = this.width / 4;
    return kernel.dot(this.codeWords.subarray(slot * words, (slot + 1) * words)) * (this.scales[slot] ?? 0);
  }
}
