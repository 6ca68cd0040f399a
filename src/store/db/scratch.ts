import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.ts";

const SCRATCH = /^moorline-partial-(\d+)-/;

/**
 * A private temporary folder for an unfinished copy of the store. Those that killed processes left are removed first.
 */
export function scratchFolder(parent: string): Disposable & { path: string } {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  removeScratch(parent, hasEnded);
  const path = mkdtempSync(join(parent, `moorline-partial-${process.pid}-`));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

export function removeScratch(parent: string, shouldRemove: (owner: number) => boolean = () => true): void {
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const owner = SCRATCH.exec(name)?.[1];
    if (owner && shouldRemove(Number(owner))) rmSync(join(parent, name), { recursive: true, force: true });
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
