import { isUtf8 } from "node:buffer";
import { messageOf, UserError } from "./errors.ts";

/** Parses TOML, with errors that name the line. Their messages lack a full stop, so that the caller can go on. */
export function parseToml(bytes: Uint8Array): Record<string, unknown> {
  if (bytes.includes(0) || !isUtf8(bytes)) throw new UserError("It is not UTF-8 text. Save it as UTF-8");
  const text = new TextDecoder().decode(bytes);
  try {
    return { ...Bun.TOML.parse(text) };
  } catch (cause) {
    const lines = text.split("\n");
    const number = lineOf(messageOf(cause), lines);
    const hasCurlyQuotes = /=\s*\[?\s*[“”‘’„]/.test(lines[number - 1] ?? "");
    const problem = hasCurlyQuotes
      ? 'Write straight quotes, as in "text"'
      : messageOf(cause).replace(/^TOML .*?: /, "");
    throw new UserError(`Line ${number} is not valid TOML: ${problem}`, { cause });
  }
}

/** Bun's parser names no line, so this bisects for the shortest start of the file that fails in the same way. */
function lineOf(message: string, lines: string[]): number {
  let low = 1;
  let high = lines.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (parseErrorOf(`${lines.slice(0, middle).join("\n")}\n`) === message) high = middle;
    else low = middle + 1;
  }
  return low;
}

function parseErrorOf(text: string): string | undefined {
  try {
    return void Bun.TOML.parse(text);
  } catch (error) {
    return messageOf(error);
  }
}
