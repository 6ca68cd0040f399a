// Finds the values that a transcript hides. The store keeps only where their rows are, and reads those rows again
// when it needs them: even a salted hash of a short password would give it away to anyone who tried guesses.
import { secretKindOfField, withoutInjected } from "../../../agents/transcripts/clean.ts";
import { DIALECTS } from "../../../agents/transcripts/dialects.ts";
import { isRecord, mapStrings, parseRecord } from "../../../agents/transcripts/json.ts";
import { continuesFrom, linesAt, type Position, readLines } from "../../../agents/transcripts/lines.ts";
import { START_BYTES } from "../../../agents/transcripts/read.ts";
import type { Dialect } from "../../../agents/transcripts/recorder.ts";
import { withholdSecretFiles } from "../../../agents/transcripts/secret-reads.ts";
import type { ReaderState, TranscriptClient } from "../../../agents/transcripts/types.ts";
import { secretValues, valuesInSecretFile, valuesInToolText, valuesInWords } from "./learn.ts";
import { type HiddenValue, HiddenValues } from "./values.ts";

/** As much of a tool's text as the clients show to a model. */
const TOOL_CHARS = 50_000;
/** No secret with what marks it as one is shorter. */
const LEAST_CHARS = 8;

/** How far a transcript was scanned, and where the rows start that a later scan must read again. */
export interface ScanProgress extends Position {
  rows: number[];
}

export interface Scan {
  values: HiddenValues;
  progress: ScanProgress | undefined;
  /** Whether it met a value that the earlier scans had not. */
  hasLearnt: boolean;
}

export async function scanTranscript(
  client: TranscriptClient,
  path: string,
  before: ScanProgress | undefined,
  giveWay: () => unknown,
): Promise<Scan> {
  const scanner = new RowScanner(DIALECTS[client]);
  let progress = before && (await continuesFrom(path, before)) ? before : undefined;
  const rows = [...(progress?.rows ?? [])];
  for await (const line of linesAt(path, rows)) scanner.take(line);
  const known = scanner.values.size;
  for await (const { lines, starts, offset, fingerprint } of readLines(path, progress)) {
    for (const [index, line] of lines.entries()) if (scanner.take(line)) rows.push(starts[index] ?? 0);
    progress = { offset, fingerprint, rows };
    await giveWay();
  }
  return { values: scanner.values, progress, hasLearnt: scanner.values.size > known };
}

class RowScanner {
  readonly values = new HiddenValues();
  readonly #secretCalls: string[] = [];
  readonly #state: Pick<ReaderState, "format" | "legacy"> = { format: "known" };

  constructor(private readonly dialect: Dialect) {}

  /** True if the row has taught it something. */
  take(line: Buffer): boolean {
    if (this.dialect.isBulk(line.toString("latin1", 0, START_BYTES), this.#state)) return false;
    const row = parseRecord(line.toString().trim());
    if (!row) return false;
    if (row.type === "session_meta" && isRecord(row.payload) && row.payload.history_mode !== "paginated") {
      this.#state.legacy = { scope: "", count: 0 };
      return true;
    }
    const lastCall = this.#secretCalls.at(-1);
    const uses = this.dialect.toolUsesOf(row);
    const found = withholdSecretFiles(uses, this.#secretCalls).map((text) =>
      valuesInSecretFile(text.slice(0, TOOL_CHARS)),
    );
    const reading =
      (valuesIn: (text: string) => HiddenValue[], limit: number) =>
      (text: string, field = ""): string => {
        if (text.length < TOOL_CHARS && secretKindOfField(field, text)) found.push(secretValues(text));
        if (text.length >= LEAST_CHARS) found.push(valuesIn(withoutInjected(text.slice(0, limit))));
        return text;
      };
    mapStrings(this.dialect.wordsOf(row), reading(valuesInWords, Infinity));
    for (const { input, rewriteOutput } of uses) {
      mapStrings(input, reading(valuesInToolText, TOOL_CHARS));
      rewriteOutput?.(reading(valuesInToolText, TOOL_CHARS));
    }
    return this.values.add(found.flat()) || this.#secretCalls.at(-1) !== lastCall;
  }
}
