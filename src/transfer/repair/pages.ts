// A database as a file of pages, for when SQLite will not open it. See https://sqlite.org/fileformat.html.
import { closeSync, fstatSync, openSync, readSync, writeSync } from "node:fs";

export const PAGE_BYTES = 4096;

/** The first byte of a b-tree's page. A table WITHOUT ROWID is stored as an index. */
export const PAGE_TYPES = { indexBranch: 2, tableBranch: 5, indexLeaf: 10, tableLeaf: 13 } as const;

export const HEADER = {
  bytes: 100,
  formatsAt: 18,
  pageCountAt: 28,
  freeListAt: 32,
  freePagesAt: 36,
  freeListEndsAt: 40,
  encodingAt: 56,
  versionAt: 60,
  ownerAt: 68,
};

/** Never for the live store: closing the file would drop this process's locks on it. */
export class PageFile {
  readonly #descriptor: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, "r+");
  }

  count(): number {
    return Math.ceil(fstatSync(this.#descriptor).size / PAGE_BYTES);
  }

  /** Pages count from 1. What lies past the file's end reads as zeros. */
  read(number: number): Buffer {
    const page = Buffer.alloc(PAGE_BYTES);
    readSync(this.#descriptor, page, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES);
    return page;
  }

  write(number: number, page: Buffer): void {
    writeSync(this.#descriptor, page, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

/** The pages that a branch points to. */
export function childrenOf(page: Buffer): number[] {
  if (page[0] !== PAGE_TYPES.indexBranch && page[0] !== PAGE_TYPES.tableBranch) return [];
  const cells = Math.min(page.readUInt16BE(3), PAGE_BYTES / 4);
  const offsets = Array.from({ length: cells }, (_, cell) => page.readUInt16BE(12 + 2 * cell));
  return [8, ...offsets].filter((offset) => offset <= PAGE_BYTES - 4).map((offset) => page.readUInt32BE(offset));
}

/** `start` is where the page's own header begins, which on page 1 is after the file's. */
export function btreePage(type: number, cells: Buffer[], { start = 0, lastChild = 0 } = {}): Buffer {
  const page = Buffer.alloc(PAGE_BYTES);
  const pointersAt = start + (lastChild ? 12 : 8);
  let contentAt = PAGE_BYTES;
  for (const [index, cell] of cells.entries()) {
    contentAt -= cell.length;
    cell.copy(page, contentAt);
    page.writeUInt16BE(contentAt, pointersAt + 2 * index);
  }
  page[start] = type;
  page.writeUInt16BE(cells.length, start + 3);
  page.writeUInt16BE(contentAt, start + 5);
  if (lastChild) page.writeUInt32BE(lastChild, start + 8);
  return page;
}

/** Encodes a row as a cell of a table's leaf page. The row must fit on one page. */
export function leafCell(rowid: number, values: (string | number | null)[]): Buffer {
  const bodies = values.map((value) => (typeof value === "number" ? fourBytes(value) : Buffer.from(value ?? "")));
  const types = values.flatMap((value) =>
    varint(typeof value === "string" ? 13 + 2 * Buffer.byteLength(value) : value === null ? 0 : 4),
  );
  const record = Buffer.concat([Buffer.from([types.length + 1, ...types]), ...bodies]);
  return Buffer.concat([Buffer.from([...varint(record.length), ...varint(rowid)]), record]);
}

export function branchCell(child: number, rowid: number): Buffer {
  return Buffer.concat([fourBytes(child), Buffer.from(varint(rowid))]);
}

function fourBytes(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** Encodes an SQLite varint, for values below 16,384 only. */
function varint(value: number): number[] {
  return value < 128 ? [value] : [128 | (value >> 7), value & 127];
}
