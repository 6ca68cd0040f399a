import { isUtf8 } from "node:buffer";
import { UserError } from "../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { boundedLines, type Overlong } from "../../base/lines.ts";
import type { ImportRecord, Unit } from "../import/record.ts";
import { parseLine } from "../line.ts";

/** One unit a line. `parse` is not given blank ones. */
export async function* lineUnits(
  stream: AsyncIterable<Uint8Array>,
  parse: (text: string) => ImportRecord[] = (text) => [parseLine(text)],
): AsyncGenerator<Unit> {
  let line = 0;
  for await (const bytes of boundedLines(stream, MAX_MESSAGE_BYTES)) {
    const read = (): ImportRecord[] => {
      const text = textOf(bytes);
      return text ? parse(text) : [];
    };
    yield { place: { line: ++line }, read };
  }
}

function textOf(bytes: Buffer | Overlong): string {
  if ("head" in bytes) throw new UserError(`It is over the limit of ${MAX_MESSAGE_BYTES >> 20} MB a line. Split it.`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError("It is not UTF-8 text. Save the file as UTF-8.");
  return bytes.toString().trim();
}
