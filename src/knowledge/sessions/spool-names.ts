// A full disk has no room for a file's contents, but nearly always has some for its name. So a record that cannot be
// written is left as an empty file, and spelled out in the names of more empty files beside it.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** The characters of data in each file name. A name is limited to 255 bytes, its prefix included. */
const CHARS_IN_A_NAME = 200;

export function writeInNames(path: string, text: string): void {
  const spelled = Buffer.from(Bun.deflateSync(text)).toString("base64url");
  for (let start = 0; start < spelled.length; start += CHARS_IN_A_NAME) {
    writeFileSync(`${path}.${start}.${spelled.slice(start, start + CHARS_IN_A_NAME)}`, "", { mode: 0o600 });
  }
  // The record's own file is written last, so that nobody reads half a record.
  writeFileSync(path, "", { mode: 0o600 });
}

export function readFromNames(path: string): string {
  const parts = partsOf(path).map((name) => name.split(".").slice(-2));
  const spelled = parts.sort(([a], [b]) => Number(a) - Number(b)).map(([, chars]) => chars);
  return Buffer.from(Bun.inflateSync(Buffer.from(spelled.join(""), "base64url"))).toString();
}

export function removeNames(path: string): void {
  for (const name of partsOf(path)) rmSync(join(dirname(path), name), { force: true });
}

function partsOf(path: string): string[] {
  return readdirSync(dirname(path)).filter((name) => name.startsWith(`${basename(path)}.`));
}
