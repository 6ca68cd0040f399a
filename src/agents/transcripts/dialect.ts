import type { ArchiveFormat } from "./reader.ts";
import type { Recorder } from "./recorder.ts";
import type { Occupancy, ReaderState } from "./types.ts";

/** Enough of a row to see its type. */
const START_BYTES = 256;

/** How one agent writes transcripts in JSON Lines. */
export interface Dialect extends ArchiveFormat {
  /** Whether a row is of no use, judged by its first bytes alone. In doubt, false. */
  isBulk(start: string, state: ReaderState): boolean;
  /** For a scan, which does not call `read`: notes what `isBulk` needs to know. True if the row told of that. */
  noteFormat?(row: Record<string, unknown>, state: ReaderState): boolean;
  /** Records what the row holds. False if this dialect does not know the row. */
  read(row: Record<string, unknown>, recorder: Recorder): boolean;
  /** A JSON value with all that people and agents say in the row. Of a row that it does not know, the whole. */
  wordsOf(row: Record<string, unknown>): unknown;
  occupancyOf(row: Record<string, unknown>): Occupancy | undefined;
  /** Text that every row with an occupancy contains. */
  occupancyHint: RegExp;
}

export function isBulkLine(dialect: Dialect, line: Buffer, state: ReaderState): boolean {
  return dialect.isBulk(line.toString("latin1", 0, START_BYTES), state);
}
