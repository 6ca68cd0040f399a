import type { ArchiveFormat } from "./reader.ts";
import type { Recorder } from "./recorder.ts";
import type { Occupancy, ReaderState } from "./types.ts";

/** Enough of a row to see its type. */
const START_BYTES = 256;

/** How one agent writes transcripts in JSON Lines. */
export interface Dialect extends ArchiveFormat {
  /** Whether a row can be skipped unparsed, judged by its first bytes alone. Return false if unsure. */
  isBulk(start: string, state: ReaderState): boolean;
  /** Updates the state that `isBulk` needs during a scan, which does not call `read`. True if the row changed it. */
  noteFormat?(row: Record<string, unknown>, state: ReaderState): boolean;
  /**
   * For a dialect that reads other rows than the file has: those that a row of the file stands for, or undefined if it
   * is not known. There is no `state` when a row is read alone.
   */
  expand?(row: Record<string, unknown>, path: string, state?: ReaderState): Record<string, unknown>[] | undefined;
  /** Records what the row holds. False if this dialect does not know the row. */
  read(row: Record<string, unknown>, recorder: Recorder): boolean;
  /** Everything that people and agents say in the row, as a JSON value. For an unknown row, the whole row. */
  wordsOf(row: Record<string, unknown>): unknown;
  occupancyOf(row: Record<string, unknown>): Occupancy | undefined;
  /** Text that every row with an occupancy contains. */
  occupancyHint: RegExp;
}

export function isBulkLine(dialect: Dialect, line: Buffer, state: ReaderState): boolean {
  return dialect.isBulk(line.toString("latin1", 0, START_BYTES), state);
}
