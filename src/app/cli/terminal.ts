import { isatty } from "node:tty";
import { styleText } from "node:util";
import { createConsola, type LogObject } from "consola/core";
import { printable } from "../../base/text.ts";
import type { Style } from "../../operations/operation.ts";

const FORMATS = { id: "cyan", quiet: "dim", strong: "bold", warning: "yellow" } as const;
const CLEAR_LINE = "\r\x1b[K";
/** The delay before each progress update, including the first. A terminal redraws one line; a pipe adds one. */
const PROGRESS_MS = { terminal: 200, pipe: 5000 };

/** Colour on a terminal, plain in a pipe or under NO_COLOR. */
export function hasColour(descriptor: 1 | 2): boolean {
  return isatty(descriptor) && !process.env.NO_COLOR;
}

function coloured(format: Parameters<typeof styleText>[0], text: string, descriptor: 1 | 2): string {
  return hasColour(descriptor) ? styleText(format, text, { validateStream: false }) : text;
}

export const FOR_PERSON: Style = { forAgent: false, paint: (role, text) => coloured(FORMATS[role], text, 1) };

let lastProgress = performance.now();
let isProgressShown = false;

export function showProgress(message: string): void {
  if (performance.now() - lastProgress < PROGRESS_MS[isatty(2) ? "terminal" : "pipe"]) return;
  lastProgress = performance.now();
  isProgressShown = isatty(2);
  process.stderr.write(isProgressShown ? CLEAR_LINE + printable(message) : `${printable(message)}\n`);
}

function clearProgress(): void {
  if (isProgressShown) process.stderr.write(CLEAR_LINE);
  isProgressShown = false;
}

/** Replaces consola's reporters, which pass terminal escapes through and treat backticks and underscores as markup. */
function writeMessage({ type, args }: LogObject): void {
  const label = type === "info" ? "" : `${coloured(type === "error" ? "red" : "yellow", "moorline:", 2)} `;
  clearProgress();
  process.stderr.write(`${label}${printable(args.join(" "))}\n`);
}

/** The logger for messages on stderr. Throttling is off, since two equal messages report two different events. */
export const messages = createConsola({ throttle: 0, reporters: [{ log: writeMessage }] });

/** Waits for a slow reader, so that a large export is never held in memory. */
export async function print(text: string): Promise<void> {
  clearProgress();
  if (!process.stdout.write(`${text}\n`)) await new Promise((resolve) => process.stdout.once("drain", resolve));
}

export async function askToConfirm(question: string): Promise<boolean> {
  if (!isatty(0) || !isatty(2)) return false;
  clearProgress();
  const { confirm } = await import("@clack/prompts");
  return (await confirm({ message: question, initialValue: false, output: process.stderr })) === true;
}
