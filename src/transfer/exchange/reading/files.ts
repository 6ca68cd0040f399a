import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, UserError } from "../../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../base/limits.ts";

const HEAD_BYTES = 64 * 1024;

function kindOf(path: string): "file" | "folder" | undefined {
  try {
    const found = statSync(path);
    return found.isFile() ? "file" : found.isDirectory() ? "folder" : undefined;
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => kindOf(path) === "file";
export const isFolder = (path: string): boolean => kindOf(path) === "folder";

/** A file's first bytes as Latin-1. Empty if the path is no regular file, since reading a pipe would consume it. */
export function headOf(path: string): string {
  if (!isFile(path)) return "";
  const file = withUserErrors(() => openSync(path, "r"));
  try {
    const bytes = Buffer.alloc(HEAD_BYTES);
    return bytes.toString("latin1", 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

export function readText(path: string): string {
  if (withUserErrors(() => statSync(path)).size > MAX_MESSAGE_BYTES) {
    throw new UserError(`It is over the limit of ${MAX_MESSAGE_BYTES >> 20} MB a file. Split it.`);
  }
  const bytes = withUserErrors(() => readFileSync(path));
  if (bytes.includes(0))
    throw new UserError("It holds NUL bytes, as binary and UTF-16 files do. Save it as UTF-8 text.");
  if (!isUtf8(bytes)) throw new UserError("It is not UTF-8 text. Save the file as UTF-8.");
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/**
 * The matching files' relative paths, sorted. Skips hidden files, node_modules, and symlinks, which could lead
 * anywhere.
 */
export function* filesUnder(folder: string, pattern: RegExp, depth = Number.POSITIVE_INFINITY): Generator<string> {
  const found = isFolder(folder) ? withUserErrors(() => readdirSync(folder, { withFileTypes: true })) : [];
  for (const entry of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const { name } = entry;
    if (name.startsWith(".") || name === "node_modules") continue;
    if (entry.isFile() && pattern.test(name)) yield name;
    if (!entry.isDirectory() || depth === 0) continue;
    for (const below of filesUnder(join(folder, name), pattern, depth - 1)) yield `${name}/${below}`;
  }
}

export function modifiedAt(path: string): number {
  return Math.floor(statSync(path).mtimeMs);
}

function withUserErrors<Result>(access: () => Result): Result {
  try {
    return access();
  } catch (cause) {
    if (!codeOf(cause)) throw cause;
    throw new UserError(`A file cannot be read (${messageOf(cause)}). Check its permissions.`, { cause });
  }
}
