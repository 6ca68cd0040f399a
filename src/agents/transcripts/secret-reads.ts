// Removes the contents of secret files from a transcript's rows, before the rows are read any further.

import { isRecord } from "../../base/records.ts";
import { isSecretFile } from "../../base/redact/secret-files.ts";
import { mapStrings, stringOf } from "./json.ts";
import { commandLine, printsSecretFile, rewriteSecretWrites } from "./secret-commands.ts";

const WITHHELD = "[secret file left out]";
/** The most call ids kept in a cursor. An interrupted call never gets a result, so without a cap they would pile up. */
const WAITING_CALLS = 64;

const PATH_FIELDS = [
  "file_path",
  "filePath",
  "notebook_path",
  "path",
  "paths",
  "file",
  "filename",
  "uri",
  "glob",
  "include",
];
const CONTENT_FIELDS = ["content", "old_string", "new_string", "edits", "new_source", "unified_diff", "text"];
/** A line as `grep -r` prints it: the file, perhaps a number, and the file's own line. */
const MATCHED_LINE = /^(?=[^\s:]{0,300}[./])([^\s:]{1,300}?)(?::\d+[:-]|-\d+-|:(?! ))(.*)$/gm;
/** A file's section in the output of `git diff`, or of `head` on several files. */
const SECTION = /^(diff --git \S+ b\/(\S+)\n|==> (\S+) <==\n)([\s\S]*?)(?=^diff --git |^==> |$(?![\s\S]))/gm;
/** The matches of a search tool that lists them under their file's name, as `L3: …` or `  Line 3: …`. */
const MATCHES = /^((?:File: (.{1,300})|(\S.{0,300}):)\n)((?:(?:L| {2}Line )\d+[:-].*\n?)+)/gm;

/** A call to a tool, its result or both, as one row holds them. */
export interface ToolUse {
  /** Joins a call to a result in a later row. */
  id?: string;
  /** The row's own object, so that a change to it changes the row. */
  input?: Record<string, unknown>;
  /** Replaces each text of the result with `change(text)`. */
  rewriteOutput?(change: (text: string) => string): void;
}

/**
 * Removes secret files' contents from the row that `uses` came from, in place, and returns the removed texts. `waiting`
 * holds the ids of the calls on secret files whose results are still to come.
 */
export function withholdSecretFiles(uses: ToolUse[], waiting: string[]): string[] {
  const taken: string[] = [];
  const take = (text: string): string => {
    if (!text.trim() || text.trim() === WITHHELD) return text;
    taken.push(text);
    return WITHHELD;
  };
  for (const { id, input, rewriteOutput } of uses) {
    const isAwaited = id !== undefined && waiting.includes(id);
    const isSecret = (input !== undefined && withholdInput(input, take)) || isAwaited;
    if (isSecret && id && !isAwaited && waiting.push(id) > WAITING_CALLS) waiting.shift();
    rewriteOutput?.(isSecret ? take : (text) => withoutSecretLines(text, take));
  }
  return taken;
}

/** Removes a secret file's contents from a call's input. Returns whether the call's result may show such a file. */
function withholdInput(input: Record<string, unknown>, take: (text: string) => string): boolean {
  const paths = PATH_FIELDS.flatMap((field) => input[field]).flatMap((path) => stringOf(path) ?? []);
  if (paths.some((path) => isSecretFile(path.replace(/\*+$/, "")))) {
    for (const field of CONTENT_FIELDS) if (field in input) input[field] = mapStrings(input[field], take);
    return true;
  }
  const field = "cmd" in input ? "cmd" : "command";
  const command = input[field];
  if (command === undefined || isRecord(command)) return false;
  input[field] = mapStrings(command, (text) => rewriteSecretWrites(text, take));
  return printsSecretFile(commandLine(command));
}

/** A search or a diff of a whole folder shows secret files among others. */
function withoutSecretLines(output: string, take: (text: string) => string): string {
  const isSecretByPath = new Map<string, boolean>();
  const isSecret = (path: string): boolean => isSecretByPath.getOrInsertComputed(path, isSecretFile);
  const withholdSection = (whole: string, head: string, path?: string, otherPath = "", text = ""): string =>
    isSecret(path ?? otherPath) ? `${head}${take(text)}\n` : whole;
  // A colour code would pass for a part of the file's name.
  return Bun.stripANSI(output)
    .replace(SECTION, withholdSection)
    .replace(MATCHES, withholdSection)
    .replace(MATCHED_LINE, (whole, path, line) => (isSecret(path) ? `${path}:${take(line)}` : whole));
}
