import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { digest, parseRecord } from "./json.ts";
import { LINE_BYTES, LongLine } from "./long-line.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1024 * 1024;
/** A position's fingerprint covers this much at the start of the file, and this much before the position. */
const EDGE_BYTES = 4096;

export interface Position {
  offset: number;
  fingerprint: string;
}

export interface Lines extends Position {
  lines: Buffer[];
  /** The offset at which each line starts. */
  starts: number[];
  restarted: boolean;
}

/** The file's uncompressed bytes from `start` on. */
function bytesFrom(path: string, start: number, chunkSize: number): AsyncGenerator<Buffer> {
  return (path.endsWith(".zst") ? unpackedBytes : plainBytes)(path, start, chunkSize);
}

/** Most transcripts are one short chunk, which takes less time to read than a stream takes to open. */
async function* plainBytes(path: string, start: number, chunkSize: number): AsyncGenerator<Buffer> {
  using cleanup = new DisposableStack();
  const file = cleanup.adopt(openSync(path, "r"), closeSync);
  for (let position = start; ; ) {
    const chunk = Buffer.allocUnsafe(Math.max(Math.min(fstatSync(file).size - position, chunkSize), 1));
    const length = readSync(file, chunk, { position });
    if (length === 0) return;
    yield chunk.subarray(0, length);
    position += length;
    // Lets a server answer other calls while it reads a long file.
    if (length === chunkSize) await new Promise(setImmediate);
  }
}

async function* unpackedBytes(path: string, start: number, chunkSize: number): AsyncGenerator<Buffer> {
  const { pipeline } = await import("node:stream");
  const { createZstdDecompress } = await import("node:zlib");
  let toSkip = start;
  // `pipeline` requires a callback, but its errors are thrown by the loop.
  for await (const chunk of pipeline(createReadStream(path), createZstdDecompress({ chunkSize }), () => {})) {
    if (toSkip < chunk.length) yield chunk.subarray(toSkip);
    toSkip = Math.max(0, toSkip - chunk.length);
  }
}

async function readRange(path: string, start: number, end: number): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  if (start === end) return bytes;
  for await (const chunk of bytesFrom(path, start, 64 * 1024)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= end - start) break;
  }
  return bytes.subarray(0, end - start);
}

/** The first and last bytes of all that has been read. */
interface Edges {
  offset: number;
  head: Buffer;
  tail: Buffer;
}

const NOTHING_READ: Edges = { offset: 0, head: Buffer.alloc(0), tail: Buffer.alloc(0) };

function extend({ offset, head, tail }: Edges, bytes: Buffer): Edges {
  return {
    offset: offset + bytes.length,
    head: Buffer.concat([head, bytes.subarray(0, EDGE_BYTES - head.length)]),
    tail: Buffer.concat([tail, bytes.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES),
  };
}

function positionOf({ offset, head, tail }: Edges): Position {
  return { offset, fingerprint: digest(head, tail) };
}

async function edgesAt(path: string, { offset, fingerprint }: Position): Promise<Edges | undefined> {
  const head = await readRange(path, 0, Math.min(offset, EDGE_BYTES));
  const tail = await readRange(path, Math.max(0, offset - EDGE_BYTES), offset);
  return digest(head, tail) === fingerprint ? { offset, head, tail } : undefined;
}

/** Whether the file still begins with what it held when the position was taken. */
export async function continuesFrom(path: string, position: Position): Promise<boolean> {
  return (await edgesAt(path, position)) !== undefined;
}

/** A line that has begun in earlier chunks. */
class OpenLine {
  private parts: Buffer[] = [];
  private length = 0;
  private long?: LongLine;

  add(bytes: Buffer): void {
    this.parts.push(bytes);
    this.length += bytes.length;
    if (this.length <= LINE_BYTES) return;
    this.long ??= new LongLine();
    for (const part of this.parts.splice(0)) this.long.add(part);
  }

  bytes(): Buffer {
    return this.long?.bytes() ?? Buffer.concat(this.parts);
  }
}

/**
 * Yields the complete lines after `from`, about a megabyte at a time. A half-written last line is left for the next
 * read. If the file no longer matches the fingerprint in `from`, it is read from its start.
 */
export async function* readLines(path: string, from?: Position): AsyncGenerator<Lines> {
  const resumed = from && (await edgesAt(path, from));
  let restarted = from !== undefined && resumed === undefined;
  let edges = resumed ?? NOTHING_READ;
  let open = new OpenLine();
  let openedAt = edges.offset;

  for await (const chunk of bytesFrom(path, edges.offset, CHUNK_BYTES)) {
    let start = chunk.indexOf(NEWLINE) + 1;
    if (start > 0) {
      open.add(chunk.subarray(0, start - 1));
      const lines = [open.bytes()];
      const starts = [openedAt];
      for (let end = chunk.indexOf(NEWLINE, start); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        lines.push(chunk.subarray(start, end));
        starts.push(edges.offset + start);
        start = end + 1;
      }
      yield { lines, starts, restarted, ...positionOf(extend(edges, chunk.subarray(0, start))) };
      restarted = false;
      open = new OpenLine();
      openedAt = edges.offset + start;
    }
    open.add(chunk.subarray(start));
    edges = extend(edges, chunk);
  }

  // A last line that parses as an object is complete, even without its newline.
  const last = open.bytes();
  if (parseRecord(last.toString().trim())) yield { lines: [last], starts: [openedAt], restarted, ...positionOf(edges) };
  else if (restarted) yield { lines: [], starts: [], restarted, ...positionOf(NOTHING_READ) };
}

/** The lines that start at these offsets, which must be in ascending order. */
export async function* linesAt(path: string, starts: number[]): AsyncGenerator<Buffer> {
  // A compressed file does not allow seeking, so all the lines are collected in one pass.
  if (path.endsWith(".zst")) {
    const wanted = new Set(starts);
    for await (const batch of wanted.size > 0 ? readLines(path) : []) {
      yield* batch.lines.filter((_, index) => wanted.delete(batch.starts[index] ?? -1));
      if (wanted.size === 0) return;
    }
    return;
  }
  for (const start of starts) {
    const line = new OpenLine();
    for await (const chunk of bytesFrom(path, start, 64 * 1024)) {
      const end = chunk.indexOf(NEWLINE);
      line.add(end < 0 ? chunk : chunk.subarray(0, end));
      if (end >= 0) break;
    }
    yield line.bytes();
  }
}
