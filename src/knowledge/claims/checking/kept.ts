// What was learnt about a worktree with git, kept in a file for the hooks, which have no time to run that.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseRecord } from "../../../agents/transcripts/json.ts";
import { contentHash } from "../../../base/ids.ts";

const FOLDER = "checks";

type Subject = "instructions" | "dependencies";

function pathOf(home: string, root: string, subject: Subject): string {
  return join(home, FOLDER, `${contentHash(root).toString(36)}-${subject}.json`);
}

export function keep(home: string, root: string, subject: Subject, value: object): void {
  const path = pathOf(home, root, subject);
  mkdirSync(join(home, FOLDER), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

export function readKept<Value>(home: string, root: string, subject: Subject): Partial<Value> {
  const path = pathOf(home, root, subject);
  return ((existsSync(path) && parseRecord(readFileSync(path, "utf8"))) || {}) as Partial<Value>;
}

/** The files quote a little of each project's code. The next checks bring them back. */
export function dropKept(home: string): void {
  rmSync(join(home, FOLDER), { recursive: true, force: true });
}
