import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { contentHash } from "../../base/ids.ts";
import { type Checkout, type Head, readHead } from "../../store/projects/checkout.ts";
import { skipReasonByName } from "../code/file-rules.ts";
import { gitList } from "./git.ts";

/** A larger file is not read, and a claim about its content is `unchecked`. */
export const MAX_READ_BYTES = 16 << 20;
/** How far a file's timestamps may lag behind the clock, on file systems with fine and with whole-second times. */
const TIMESTAMP_LAG_MS = { fine: 20, coarse: 2000 };
const MOST_KNOWN_HASHES = 5000;
const MOST_KNOWN_PATHS = 100_000;
/** The most files and folders that are listed outside git, where a project may be a whole home folder. */
const MOST_WALKED = 5000;

/** A project's files: as they are now, or as a commit has them. Paths are from the project's root. */
export interface Tree {
  readonly checkout: Checkout;
  /** Missing for the working tree. */
  readonly commit?: string;
  has(path: string): boolean;
  isFolder(path: string): boolean;
  /** Nothing if the path is missing, too large, or not a plain file inside the tree. */
  read(path: string): Promise<Buffer | undefined>;
  /** As `read`, but much quicker than one by one in a commit. */
  readAll(paths: string[]): Promise<(Buffer | undefined)[]>;
  hashOf(path: string): Promise<number | undefined>;
  /** Every file, except those that git ignores. */
  files(): Promise<string[]>;
  /** The readable files that have all of the words, and perhaps a few more. With several words, case is ignored. */
  filesWith(words: string[]): Promise<string[]>;
}

/** The hashes of files by absolute path, cached for the life of the process. */
const knownHashes = new Map<string, { stamp: string; hash: number }>();

/** The working tree at one moment. It caches stats and the list of files, so each check makes a new one. */
export class WorkingTree implements Tree {
  readonly #openedAt = Date.now();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #searches = new Map<string, Promise<string[]>>();
  #files: Promise<string[]> | undefined;
  #head: Head | undefined;

  constructor(readonly checkout: Checkout) {}

  head(): Head {
    this.#head ??= readHead(this.checkout);
    return this.#head;
  }

  stat(path: string): Stats | undefined {
    return this.#stats.getOrInsertComputed(path, () => {
      try {
        return lstatSync(`${this.checkout.root}/${path}`, { throwIfNoEntry: false });
      } catch (error) {
        // Any other error, such as a folder that may not be entered, does not show that the path is gone.
        if (["ENOTDIR", "ENAMETOOLONG"].includes(codeOf(error))) return undefined;
        throw error;
      }
    });
  }

  /** A summary of the path's stat, which differs after any change to a file, or to the names in a folder. */
  stampOf(path: string): string {
    const stats = this.stat(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  }

  /** False for a file changed so lately that another change could leave its stamp the same. */
  isSettled(path: string): boolean {
    const changedAt = this.stat(path)?.ctimeMs ?? 0;
    return changedAt < this.#openedAt - TIMESTAMP_LAG_MS[changedAt % 1000 === 0 ? "coarse" : "fine"];
  }

  has(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  isFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  async read(path: string): Promise<Buffer | undefined> {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > MAX_READ_BYTES) return undefined;
    // A folder on the way may be a link that leaves the tree.
    const real = realpathSync(join(this.checkout.root, path));
    return real.startsWith(join(this.checkout.root, "/")) ? readFileSync(real) : undefined;
  }

  readAll(paths: string[]): Promise<(Buffer | undefined)[]> {
    return Promise.all(paths.map((path) => this.read(path).catch(() => undefined)));
  }

  async hashOf(path: string): Promise<number | undefined> {
    const key = `${this.checkout.root}/${path}`;
    const stamp = this.stampOf(path);
    const known = knownHashes.get(key);
    if (known?.stamp === stamp) return known.hash;
    const bytes = await this.read(path);
    // A link or a very large file is not read, so its stamp is hashed in place of its bytes.
    if (!bytes) return stamp && !this.isFolder(path) ? contentHash(stamp) : undefined;
    const hash = contentHash(bytes);
    if (knownHashes.size >= MOST_KNOWN_HASHES) knownHashes.clear();
    if (this.isSettled(path)) knownHashes.set(key, { stamp, hash });
    return hash;
  }

  files(): Promise<string[]> {
    this.#files ??= listFiles(this.checkout);
    return this.#files;
  }

  filesWith(words: string[]): Promise<string[]> {
    return this.#searches.getOrInsertComputed(words.join("\n"), async () => {
      const options = ["-l", "-z", "-I", "-F", "-w", "--no-color", "--no-textconv", "--no-recurse-submodules"];
      const patterns = [...(words.length > 1 ? ["-i", "--all-match"] : []), ...words.flatMap((word) => ["-e", word])];
      const args = ["grep", ...options, ...patterns, "--untracked", "--"];
      const found = this.checkout.git && (await gitList(this.checkout, args));
      if (found) return found.filter(isReadable);
      const having: string[] = [];
      for (const path of (await this.files()).filter(isReadable)) {
        if ((await this.readAll([path]))[0]?.includes(words[0] ?? "")) having.push(path);
      }
      return having;
    });
  }
}

const readableByPath = new Map<string, boolean>();

/** False for what is never searched: secrets, lock files, dependencies, binaries and generated files. */
export function isReadable(path: string): boolean {
  if (readableByPath.size >= MOST_KNOWN_PATHS) readableByPath.clear();
  return readableByPath.getOrInsertComputed(path, () => !skipReasonByName(path));
}

export function filesUnder(files: string[], folder: string): string[] {
  return folder === "." ? files : files.filter((file) => file.startsWith(`${folder}/`));
}

/** The folders that hold a path, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** Whether a path from outside can be joined to a root without leaving it. */
export function staysInside(path: string): boolean {
  return path === "." || (!path.includes("\0") && path.split("/").every((part) => !/^(?:\.{0,2}|\.git)$/i.test(part)));
}

/** Like `realpath`, but the path need not exist. Links matter also above the project: /tmp is one on macOS. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

async function listFiles(checkout: Checkout): Promise<string[]> {
  const paths = checkout.git && (await gitList(checkout, ["ls-files", "-z", "-co", "--exclude-standard"]));
  // During a merge git lists a file once for each side.
  return paths ? [...new Set(paths)] : nearestFiles(checkout.root);
}

function nearestFiles(root: string): string[] {
  const folders = [""];
  const files: string[] = [];
  for (const folder of folders) {
    if (folders.length + files.length > MOST_WALKED) break;
    try {
      for (const child of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!child.isDirectory()) files.push(folder + child.name);
        else if (!/^(?:\..*|node_modules|__pycache__)$/.test(child.name)) folders.push(`${folder}${child.name}/`);
      }
    } catch (error) {
      if (!["EACCES", "EPERM", "ENOENT"].includes(codeOf(error))) throw error;
    }
  }
  return files;
}
