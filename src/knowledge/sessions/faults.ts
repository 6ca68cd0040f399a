// Hooks import this file, so it stays light.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";

const MAX_LOG_BYTES = 64 * 1024;
const MESSAGE_CHARS = 400;

export interface Fault {
  at: number;
  /** The client and event, as far as they were known. */
  during: string;
  message: string;
}

export function faultLogPath(home: string): string {
  return join(home, "hooks.log");
}

/** Appends a fault to hooks.log and never throws. If the log cannot be written, it goes to stderr instead. */
export function logFault(home: string, during: string, error: unknown): void {
  const line = `${isoTime(Date.now())}\t${oneLine(during)}\t${clip(oneLine(messageOf(error)), MESSAGE_CHARS)}\n`;
  const path = faultLogPath(home);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    appendFileSync(path, line, { mode: 0o600 });
  } catch {
    console.error(`moorline: ${line.trim()}`);
  }
}

/** The logged faults, oldest first. */
export function readFaults(home: string): Fault[] {
  const path = faultLogPath(home);
  return (existsSync(path) ? readFileSync(path, "utf8").split("\n") : []).flatMap((line) => {
    const [time = "", during = "", message] = line.split("\t");
    return message ? [{ at: Date.parse(time), during, message }] : [];
  });
}
