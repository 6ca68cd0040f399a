import { isUtf8 } from "node:buffer";
import { UserError } from "../../../base/errors.ts";
import { boundedLines, type Overlong } from "../../../base/lines.ts";
import type { ImportRecord, Unit } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { parseLine } from "../line.ts";
import { isDatabase } from "../reading/database.ts";
import { headOf, isFolder } from "../reading/files.ts";
import { objectUnits } from "../reading/json-objects.ts";

export const STDIN = "-";
/** The limit is high because one line holds an entry with all its revisions. */
const MAX_LINE_MB = 64;
/** An array of entries, or entries that were indented, as `jq` writes them. */
const NOT_BY_LINE = /^(\xef\xbb\xbf)?\s*(\[\s*\{|\{\r?\n)/;

export const jsonLines: Source = {
  name: "jsonl",
  title: "JSON Lines",
  // Any other file is read as JSON Lines, since the errors on its lines say best what is wrong with it.
  recognises: (path) => !isFolder(path) && !isDatabase(path),
  read(path) {
    if (path === STDIN) return lineUnits(Bun.stdin.stream());
    const stream = Bun.file(path).stream();
    return NOT_BY_LINE.test(headOf(path)) ? objectUnits(stream, (json) => [parseLine(json)]) : lineUnits(stream);
  },
};

/** Yields one unit for each line. Blank lines are not passed to `parse`. */
export async function* lineUnits(
  stream: AsyncIterable<Uint8Array>,
  parse: (text: string) => ImportRecord[] = (text) => [parseLine(text)],
): AsyncGenerator<Unit> {
  let line = 0;
  for await (const bytes of boundedLines(stream, MAX_LINE_MB << 20)) {
    const read = (): ImportRecord[] => {
      const text = textOf(bytes);
      return text ? parse(text) : [];
    };
    yield { place: { line: ++line }, read };
  }
}

function textOf(bytes: Buffer | Overlong): string {
  if ("head" in bytes) throw new UserError(`It is over the limit of ${MAX_LINE_MB} MB a line. Split it.`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError("It is not UTF-8 text. Save the file as UTF-8.");
  return bytes.toString().trim();
}
