import { type BigIntStats, existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { contentHash } from "../../base/ids.ts";
import { isWithin, physicalPath } from "../../base/paths.ts";
import { VERSION } from "../../base/self.ts";
import { defaultHome } from "../../base/settings.ts";
import { type Store, storePath } from "../../store/db/store.ts";

export const SHARED_FOLDER = ".moorline";
/** Where `share` writes. People may keep notes anywhere under the shared folder. */
export const NOTES_FOLDER = `${SHARED_FOLDER}/notes`;
export const MAX_SHARED_FILES = 10_000;

const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** Some file systems keep times in steps of two seconds, within which a second edit would leave the stamp as it is. */
const SETTLING_MS = 2000;

/** A Markdown file under `.moorline/`. */
export interface SharedFile {
  /** From the worktree's root. */
  path: string;
  /** Changes whenever the file does. Empty if the file changed so recently that another edit could go unnoticed. */
  stamp: string;
  /** Why it is not read. */
  problem?: string;
}

export interface ReadFile extends SharedFile {
  bytes?: Buffer;
  version: number;
}

/** Whether the worktree's `.moorline/` is, or holds, a private home, as in a dotfiles repository. */
export function isPrivateHome(store: Store, root: string): boolean {
  const folder = join(root, SHARED_FOLDER);
  const homes = [dirname(store.path), defaultHome()].map(physicalPath);
  return existsSync(storePath(folder)) || homes.some((home) => isWithin(folder, home));
}

/** Links are never followed: a repository could point one at any file of the user's. */
export function listSharedFiles(store: Store, root: string): SharedFile[] {
  if (!statOf(join(root, SHARED_FOLDER))?.isDirectory() || isPrivateHome(store, root)) return [];
  const files: SharedFile[] = [];
  const folders = [SHARED_FOLDER];
  for (const folder of folders) {
    const names = attempt(() => readdirSync(join(root, folder)).sort());
    if (!names) files.push({ path: folder, stamp: "", problem: "It cannot be read. Check its permissions." });
    for (const name of names?.filter((each) => !/^\.|^readme\.md$/i.test(each)) ?? []) {
      const path = `${folder}/${name}`;
      const stats = statOf(`${root}/${path}`);
      if (stats?.isDirectory()) folders.push(path);
      else if (stats && /\.md$/i.test(name)) files.push({ path, stamp: stampOf(stats), problem: problemWith(stats) });
      if (files.length <= MAX_SHARED_FILES) continue;
      const problem = `It holds over ${MAX_SHARED_FILES} notes, and the rest are not read. Delete some.`;
      return files.with(-1, { path: SHARED_FOLDER, stamp: "", problem });
    }
  }
  return files;
}

export function readSharedFile(root: string, file: SharedFile): ReadFile {
  const bytes = file.problem ? undefined : attempt(() => readFileSync(join(root, file.path)));
  if (bytes) return { ...file, bytes, version: contentHash(bytes) };
  const problem = file.problem ?? "It cannot be read. Check its permissions.";
  return { ...file, problem, version: contentHash(problem) };
}

function problemWith(stats: BigIntStats): string | undefined {
  if (!stats.isFile()) return "It is a link or a special file. Replace it with a plain file.";
  if (stats.size > MAX_FILE_BYTES) return `It is over the limit of ${MAX_FILE_BYTES >> 20} MB a file. Split it.`;
  return undefined;
}

function stampOf({ ino, size, mtimeNs, ctimeNs, ctimeMs }: BigIntStats): string {
  return Math.abs(Date.now() - Number(ctimeMs)) < SETTLING_MS ? "" : `${ino} ${size} ${mtimeNs} ${ctimeNs} ${VERSION}`;
}

function statOf(path: string): BigIntStats | undefined {
  return attempt(() => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
}

/** A file that is unreadable, or that git removes just now, must not fail a search. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "") throw error;
    return undefined;
  }
}
