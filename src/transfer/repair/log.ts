import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { PAGE_BYTES, type PageFile } from "./pages.ts";

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

type Checksum = [number, number];

/** Writes the commits in a write-ahead log to the database. SQLite's own checkpoint needs a schema that it can read. */
export function replayLog(logPath: string, file: PageFile): void {
  if (!existsSync(logPath)) return;
  const log = openSync(logPath, "r");
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    readSync(log, bytes, 0, length, position);
    return bytes;
  };
  const header = read(0, LOG_HEADER_BYTES);
  const isLittleEndian = header.readUInt32BE(0) % 2 === 0;
  let sum = checksum([0, 0], header.subarray(0, 24), isLittleEndian);
  const uncommitted = new Map<number, number>();
  for (let at = LOG_HEADER_BYTES; ; at += FRAME_HEADER_BYTES + PAGE_BYTES) {
    const frame = read(at, FRAME_HEADER_BYTES + PAGE_BYTES);
    const number = frame.readUInt32BE(0);
    sum = checksum(sum, Buffer.concat([frame.subarray(0, 8), frame.subarray(FRAME_HEADER_BYTES)]), isLittleEndian);
    // The checksum is cumulative from the header, so it also fails at a frame that is left over from an earlier log.
    if (number === 0 || sum[0] !== frame.readUInt32BE(16) || sum[1] !== frame.readUInt32BE(20)) break;
    uncommitted.set(number, at + FRAME_HEADER_BYTES);
    const isCommit = frame.readUInt32BE(4) > 0;
    if (!isCommit) continue;
    for (const [page, position] of uncommitted) file.write(page, read(position, PAGE_BYTES));
    uncommitted.clear();
  }
  closeSync(log);
}

function checksum([first, second]: Checksum, bytes: Buffer, isLittleEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + words.getUint32(at, isLittleEndian) + second) >>> 0;
    second = (second + words.getUint32(at + 4, isLittleEndian) + first) >>> 0;
  }
  return [first, second];
}
