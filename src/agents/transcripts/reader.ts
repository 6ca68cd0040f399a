// What the rest of Moorline asks of a transcript, whatever its format. `jsonLinesReader` answers for JSON Lines.
import type { ToolUse } from "./secret-reads.ts";
import type { Batch, Cursor, Occupancy } from "./types.ts";

export interface TranscriptReader {
  /** Reads what is new, in batches that each fit a transaction. With nothing new there is no batch. */
  read(path: string, options?: ReadOptions): AsyncGenerator<Batch>;
  /** Shows the raw content of the rows that an earlier scan marked, and then of each new row. */
  scan(path: string, before: ScanProgress | undefined, visitor: RowVisitor): Promise<ScanProgress | undefined>;
  /** How full the context was at the last reply. A hook asks, so it must be quick. The file may not exist yet. */
  occupancy(path: string): Promise<Occupancy | undefined>;
  /** The last time that the transcript states, if that is quick to find. */
  lastTime(path: string): Promise<number | undefined>;
  archive: ArchiveFormat;
}

export interface ReadOptions {
  /** From the last batch that was stored. */
  cursor?: Cursor;
  /** Also give the reasoning that the client shows. */
  reasoning?: boolean;
}

/** How far a transcript was scanned, and where the rows start that a later scan must read again. */
export interface ScanProgress extends Pick<Cursor, "offset" | "fingerprint"> {
  rows: number[];
}

export interface RowContent {
  /** A JSON value with all that people and agents say in the row, once the tools' texts are rewritten. */
  words(): unknown;
  toolUses: ToolUse[];
}

export interface RowVisitor {
  /** True marks the row, to be shown again by later scans. */
  visit(content: RowContent, isNew: boolean): boolean;
  /** Awaited after about each megabyte. */
  giveWay(): unknown;
}

/** What it takes to remove a secret from an archived row, and leave the row readable. */
export interface ArchiveFormat {
  toolUsesOf(row: Record<string, unknown>): ToolUse[];
  /** The fields that place or classify a row. A chance match with a secret must not break them. */
  structuralFields: string[];
  /** The fields that hold a tool's input. Within them no field is structural, whatever its name. */
  inputFields: string[];
}
