import { statSync } from "node:fs";
import { codeOf, messageOf, UserError } from "../../base/errors.ts";
import { cleanValue } from "./clean.ts";
import { type Dialect, isBulkLine } from "./dialect.ts";
import { digest, parseRecord } from "./json.ts";
import { readLines } from "./lines.ts";
import type { ReadOptions } from "./reader.ts";
import { Recorder } from "./recorder.ts";
import { withholdSecretFiles } from "./secret-reads.ts";
import type { Batch, ReaderState } from "./types.ts";

/**
 * The archive's limit for a string in an unknown row. Far above that for tool output, as any string may be a message.
 */
const UNKNOWN_CHARACTERS = 64_000;

/** Reads what is new in a transcript, about a megabyte to a batch. With nothing new there is no batch. */
export async function* readTranscript(
  dialect: Dialect,
  path: string,
  { cursor, reasoning = false }: ReadOptions = {},
): AsyncGenerator<Batch> {
  try {
    let state = cursor?.state;
    for await (const { lines, restarted, offset, fingerprint } of readLines(path, cursor)) {
      // Each batch has a state of its own, so that a cursor which was handed out never changes.
      state = state && !restarted ? structuredClone(state) : initialState(path);
      yield {
        ...readBatch(dialect, lines, new Recorder(path, state, reasoning)),
        restarted,
        cursor: { offset, fingerprint, state },
      };
    }
  } catch (cause) {
    if (!codeOf(cause)) throw cause;
    const advice = "Check that it exists, is readable and is not damaged, then import it again.";
    throw new UserError(`The transcript ${path} cannot be read: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

export function readArchive(dialect: Dialect, rows: string[]): Batch {
  const state: ReaderState = { format: "empty", at: 0, pending: [] };
  const lines = rows.map((row) => Buffer.from(row));
  const cursor = { offset: 0, fingerprint: "", state };
  return { ...readBatch(dialect, lines, new Recorder("", state, false)), restarted: false, cursor };
}

export function readBatch(dialect: Dialect, lines: Buffer[], recorder: Recorder): Omit<Batch, "restarted" | "cursor"> {
  let skippedLines = 0;
  for (const line of lines) if (!readLine(line, dialect, recorder)) skippedLines++;
  const { turns, events, archive, responses, totals } = recorder;
  const { format, conversation, occupancy } = recorder.state;
  return { format, conversation, turns, events, archive, responses, totals, occupancy, skippedLines };
}

function initialState(path: string): ReaderState {
  return { format: "empty", at: Math.floor(statSync(path).mtimeMs), pending: [] };
}

/** Records one line. Returns false if it is not a JSON object. */
function readLine(line: Buffer, dialect: Dialect, recorder: Recorder): boolean {
  const { state } = recorder;
  if (isBulkLine(dialect, line, state)) return true;
  // Trimming also takes off a byte order mark and a carriage return.
  const json = line.toString().trim();
  if (!json) return true;
  const row = parseRecord(json);
  const rows = row && (dialect.expand ? dialect.expand(row, recorder.path, state) : [row]);
  const isKnown = rows?.every((each) => readRow(each, dialect, recorder));
  if (!isKnown && state.format !== "known") {
    state.format = "unknown";
    if (row) keepUnknown(row, recorder);
  }
  return row !== undefined;
}

function readRow(row: Record<string, unknown>, dialect: Dialect, recorder: Recorder): boolean {
  const { state } = recorder;
  state.secretCalls ??= [];
  withholdSecretFiles(dialect.toolUsesOf(row), state.secretCalls);
  if (!dialect.read(row, recorder)) return false;
  state.occupancy = dialect.occupancyOf(row) ?? state.occupancy;
  return true;
}

function keepUnknown(row: Record<string, unknown>, recorder: Recorder): void {
  const json = JSON.stringify(cleanValue(row, UNKNOWN_CHARACTERS));
  recorder.setTime(row.timestamp);
  recorder.archive.push({ sourceId: `unknown:${digest(json)}`, at: recorder.state.at, json });
}
