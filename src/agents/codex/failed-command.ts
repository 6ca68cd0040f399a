// Codex tells a hook what a command printed, but not how it exited. Its transcript has that by then.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { hasFailedUnseen, reportsFailure } from "../transcripts/error-lines.ts";
import { stringOf } from "../transcripts/json.ts";

const TAIL_BYTES = 256 * 1024;

export function outputOfFailure(payload: Record<string, unknown>, command: string): string | undefined {
  const output = stringOf(payload.tool_response);
  if (!output) return undefined;
  const code = exitCodeOf(stringOf(payload.transcript_path), stringOf(payload.tool_use_id));
  const hasFailed = code === undefined ? reportsFailure(output) : code !== 0 || hasFailedUnseen(command, output);
  return hasFailed ? output : undefined;
}

/** Undefined for a run that keeps no transcript, an older format, or a row that is not written yet. */
function exitCodeOf(path: string | undefined, call: string | undefined): number | undefined {
  const tail = path && call ? tailOf(path) : "";
  const start = tail.lastIndexOf(`"type":"CommandExecution","id":${JSON.stringify(call)}`);
  const [row = ""] = start < 0 ? [] : tail.slice(start).split("\n", 1);
  const code = /(?<!\\)"exit_code":(-?\d+)/.exec(row)?.[1];
  return code === undefined ? undefined : Number(code);
}

function tailOf(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const bytes = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return bytes.toString("latin1", 0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
