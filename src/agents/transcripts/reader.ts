// The interface for reading a transcript in any format. `jsonLinesReader` implements it for JSON Lines.
import type { ToolUse } from "./secret-reads.ts";
import type { Batch, Cursor, Occupancy } from "./types.ts";

export interface TranscriptReader {
  /** Reads what is new, in batches that each fit a transaction. With nothing new there is no batch. */
  read(path: string, options?: ReadOptions): AsyncGenerator<Batch>;
  /** Reads the rows of a conversation's archive as one batch. */
  readArchive(rows: string[]): Promise<Batch>;
  /** Passes `visitor` the unredacted content of the rows that an earlier scan marked, and then of each new row. */
  scan(path: string, before: ScanProgress | undefined, visitor: RowVisitor): Promise<ScanProgress | undefined>;
  /** How full the context was at the last reply. Hooks call this, so it must be quick. The file may not exist yet. */
  occupancy(path: string): Promise<Occupancy | undefined>;
  /** The last time that the transcript states, if that is quick to find. */
  lastTime(path: string): Promise<number | undefined>;
  archive: ArchiveFormat;
}

export interface ReadOptions {
  /** Where to continue: the cursor of the last batch that was stored. */
  cursor?: Cursor;
  /** Also return the reasoning that the client shows. */
  reasoning?: boolean;
}

/** How far a transcript was scanned, and where the rows start that a later scan must read again. */
export interface ScanProgress extends Pick<Cursor, "offset" | "fingerprint"> {
  rows: number[];
}

export interface RowContent {
  /** Everything that people and agents say in the row, as a JSON value. Call it after rewriting the tools' texts. */
  words(): unknown;
  toolUses: ToolUse[];
}

export interface RowVisitor {
  /** Return true to mark the row, so that later scans visit it again. */
  visit(content: RowContent, isNew: boolean): boolean;
  /** Awaited after about each megabyte, so that other work can run. It is told how far the scan has come. */
  giveWay(offset: number): unknown;
}

/** What it takes to remove a secret from an archived row, and leave the row readable. */
export interface ArchiveFormat {
  toolUsesOf(row: Record<string, unknown>): ToolUse[];
  /** The fields that identify or classify a row. They are never redacted, even if one happens to match a secret. */
  structuralFields: string[];
  /** The fields that hold a tool's input. Within them no field is structural, whatever its name. */
  inputFields: string[];
}
