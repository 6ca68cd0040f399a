import { contentHash } from "../../../base/ids.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { gitList } from "../git.ts";
import { foldersAbove, isReadable, type Tree } from "../tree.ts";
import { blobsWithWords, readBlobs } from "./blobs.ts";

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
  const rows = await gitList(checkout, ["ls-tree", "-r", "-z", commit]);
  if (!rows) return undefined;
  if (cachedTrees.size >= MOST_CACHED_TREES) cachedTrees.clear();
  return cachedTrees.getOrInsert(key, new CommitTree(checkout, commit, rows));
}

class CommitTree implements Tree {
  /** Each file's blob id, by path. Links and submodules have none. */
  readonly #blobs = new Map<string, string | undefined>();
  readonly #folders = new Set(["."]);
  readonly #files: string[];
  #searchable: [path: string, blob: string][] | undefined;

  constructor(
    readonly checkout: Checkout,
    readonly commit: string,
    rows: string[],
  ) {
    for (const row of rows) {
      const tab = row.indexOf("\t");
      const path = row.slice(tab + 1);
      this.#blobs.set(path, row.startsWith("100") ? row.slice(row.lastIndexOf(" ", tab) + 1, tab) : undefined);
      if (this.#folders.has(path.slice(0, path.lastIndexOf("/")))) continue;
      for (const folder of foldersAbove(path)) this.#folders.add(folder);
    }
    this.#files = [...this.#blobs.keys()];
  }

  has(path: string): boolean {
    return this.#blobs.has(path) || this.#folders.has(path);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  async read(path: string): Promise<Buffer | undefined> {
    return (await this.readAll([path]))[0];
  }

  async readAll(paths: string[]): Promise<(Buffer | undefined)[]> {
    const ids = paths.map((path) => this.#blobs.get(path));
    const found = await readBlobs(
      this.checkout,
      ids.filter((id) => id !== undefined),
    );
    return ids.map((id) => found.get(id ?? ""));
  }

  async hashOf(path: string): Promise<number | undefined> {
    const bytes = await this.read(path);
    return bytes && contentHash(bytes);
  }

  async files(): Promise<string[]> {
    return this.#files;
  }

  async filesWith(words: string[]): Promise<string[]> {
    this.#searchable ??= [...this.#blobs].flatMap(([path, id]) => (id && isReadable(path) ? [[path, id]] : []));
    const found = await blobsWithWords(
      this.checkout,
      this.#searchable.map(([, id]) => id),
      words,
    );
    return this.#searchable.filter(([, id]) => found.has(id)).map(([path]) => path);
  }
}
