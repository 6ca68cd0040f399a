import { contentHash } from "../../../base/ids.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { gitBytes, gitList } from "../git.ts";
import { foldersAbove, MAX_READ_BYTES, type Tree } from "../tree.ts";

const MOST_CACHED_TREES = 4;

/** The commit that this branch was at, at that time. */
export async function commitAt(checkout: Checkout, time: number): Promise<string | undefined> {
  const args = ["rev-list", "-1", "--first-parent", `--min-age=${Math.floor(time / 1000)}`, "HEAD", "--"];
  return (await gitList(checkout, args))?.[0];
}

const cachedTrees = new Map<string, Tree>();

/** The files of a commit. Nothing if this repository lacks it. */
export async function treeAt(checkout: Checkout, commit: string | null | undefined): Promise<Tree | undefined> {
  if (!checkout.git || !commit || !/^[0-9a-f]{7,64}$/.test(commit)) return undefined;
  const key = `${commit} ${checkout.root}`;
  const cached = cachedTrees.get(key);
  if (cached) return cached;
  const rows = await gitList(checkout, ["ls-tree", "-r", "-l", "-z", commit]);
  if (!rows) return undefined;
  if (cachedTrees.size >= MOST_CACHED_TREES) cachedTrees.clear();
  return cachedTrees.getOrInsert(key, new CommitTree(checkout, commit, rows));
}

class CommitTree implements Tree {
  /** Each file's blob id, by path. Links, submodules and very large files have none. */
  readonly #blobs = new Map<string, string | undefined>();
  readonly #folders: Set<string>;
  #lastRead: { blob: string; bytes: Promise<Buffer | undefined> } | undefined;

  constructor(
    readonly checkout: Checkout,
    readonly commit: string,
    rows: string[],
  ) {
    for (const row of rows) {
      const tab = row.indexOf("\t");
      const [mode = "", , blob, size] = row.slice(0, tab).split(/ +/);
      this.#blobs.set(row.slice(tab + 1), mode.startsWith("100") && Number(size) <= MAX_READ_BYTES ? blob : undefined);
    }
    this.#folders = new Set([".", ...this.#blobs.keys().flatMap(foldersAbove)]);
  }

  has(path: string): boolean {
    return this.#blobs.has(path) || this.#folders.has(path);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  async read(path: string): Promise<Buffer | undefined> {
    const blob = this.#blobs.get(path);
    if (!blob) return undefined;
    // A file is asked for several times in a row, and each read would start git.
    if (this.#lastRead?.blob !== blob)
      this.#lastRead = { blob, bytes: gitBytes(this.checkout, ["cat-file", "blob", blob]) };
    return this.#lastRead.bytes;
  }

  async hashOf(path: string): Promise<number | undefined> {
    const bytes = await this.read(path);
    return bytes && contentHash(bytes);
  }

  async files(): Promise<string[]> {
    return [...this.#blobs.keys()];
  }
}
