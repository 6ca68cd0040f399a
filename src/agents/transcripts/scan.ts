import { type Dialect, isBulkLine } from "./dialect.ts";
import { parseRecord } from "./json.ts";
import { continuesFrom, linesAt, readLines } from "./lines.ts";
import type { RowVisitor, ScanProgress } from "./reader.ts";
import type { ReaderState } from "./types.ts";

/** `TranscriptReader.scan` for JSON Lines. A row is marked by the offset at which its line starts. */
export async function scanRows(
  dialect: Dialect,
  path: string,
  before: ScanProgress | undefined,
  visitor: RowVisitor,
): Promise<ScanProgress | undefined> {
  const state: ReaderState = { format: "known", at: 0, pending: [] };
  const visit = (line: Buffer, isNew: boolean): boolean => {
    const row = isBulkLine(dialect, line, state) ? undefined : parseRecord(line.toString().trim());
    if (!row) return false;
    if (dialect.noteFormat?.(row, state)) return true;
    const rows = dialect.expand?.(row, path);
    // A row that cannot be expanded is archived whole, so all of it counts as words.
    if (dialect.expand && !rows) return visitor.visit({ words: () => row, toolUses: [] }, isNew);
    const read = rows ?? [row];
    return visitor.visit({ words: () => read.map(dialect.wordsOf), toolUses: read.flatMap(dialect.toolUsesOf) }, isNew);
  };
  let progress = before && (await continuesFrom(path, before)) ? before : undefined;
  const rows = [...(progress?.rows ?? [])];
  for await (const line of linesAt(path, rows)) visit(line, false);
  for await (const { lines, starts, offset, fingerprint } of readLines(path, progress)) {
    for (const [index, line] of lines.entries()) if (visit(line, true)) rows.push(starts[index] ?? 0);
    progress = { offset, fingerprint, rows };
    await visitor.giveWay(offset);
  }
  return progress;
}
