import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { codeOf, messageOf, UsageError, UserError } from "../base/errors.ts";

/** A file's text before and after. Undefined stands for no file. */
export interface Change {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** Decodes strictly and keeps a BOM, so that writing the text back gives the same bytes. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw new UserError(`${path} cannot be read (${messageOf(cause)}). Correct it and run this again.`, { cause });
  }
}

/** Where a write to `path` lands: like `realpath`, but the file, or a link's target, need not exist yet. */
export function destinationOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (cause) {
    if (codeOf(cause) !== "ENOENT")
      throw new UserError(`${path} cannot be followed (${messageOf(cause)}). Correct it.`);
  }
  const folder = destinationOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/**
 * Refuses a path that resolves outside the project or into .git: a repository's symlinks must not redirect our writes.
 */
export function requireInside(project: string, path: string): void {
  const destination = destinationOf(path);
  const root = realpathSync(project);
  if (!destination.startsWith(root + sep) || destination.slice(root.length).split(sep).includes(".git")) {
    throw new UserError(`${path} leads out of the project's files, to ${destination}. Replace the link with a file.`);
  }
}

export function existingFolder(path: string, advice = "Name one that exists."): string {
  if (!existsSync(path) || !statSync(path).isDirectory()) throw new UsageError(`"${path}" is not a folder. ${advice}`);
  return realpathSync(path);
}

/** The folders that writing `path` would create, deepest first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Checks permissions up front, since an atomic write's rename would replace a read-only file without an error. */
export function requireWritable(path: string): void {
  const destination = destinationOf(path);
  try {
    if (existsSync(destination)) accessSync(destination, constants.W_OK);
    accessSync(dirname(missingFolders(destination).at(-1) ?? destination), constants.W_OK);
  } catch (cause) {
    throw new UserError(`${path} cannot be written (${codeOf(cause)}). Make it writable and run this again.`, {
      cause,
    });
  }
}

/** Replaces the file in one step, through any symlink, keeping its mode and owner. */
export function writeAtomically(path: string, text: string, modeIfNew = 0o600): void {
  const destination = destinationOf(path);
  const existing = statSync(destination, { throwIfNoEntry: false });
  const draft = `${destination}.${crypto.randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(destination), { recursive: true });
    writeFileSync(draft, text, { mode: existing ? 0o600 : modeIfNew, flag: "wx", flush: true });
    if (existing && process.getuid?.() === 0) chownSync(draft, existing.uid, existing.gid);
    if (existing) chmodSync(draft, existing.mode);
    renameSync(draft, destination);
  } catch (cause) {
    rmSync(draft, { force: true });
    throw new UserError(`${path} cannot be written (${messageOf(cause)}). Correct that and run this again.`, { cause });
  }
}

export function applyChange({ path, after }: Change, modeIfNew?: number): void {
  if (after === undefined) rmSync(destinationOf(path), { force: true });
  else writeAtomically(path, after, modeIfNew);
}

export function diffOf({ path, before, after }: Change): string {
  const header = `--- ${before === undefined ? "/dev/null" : path}\n+++ ${after === undefined ? "/dev/null" : path}\n`;
  return header + Bun.diff.createPatch(before ?? "", after ?? "");
}
