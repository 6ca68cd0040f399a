import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { requireInside } from "../../../agents/files.ts";
import { foldersAbove } from "../../../knowledge/claims/tree.ts";
import { addToMark, hashOfPage, type Listing, MARK, readMark, writeMark } from "./mark.ts";
import { fillInHashes } from "./unhashed.ts";

export interface Page {
  /** The page's path from the vault's root. */
  path: string;
  render(): string;
}

/** A file that was neither replaced nor deleted. */
export interface Kept {
  path: string;
  /** Why the file was kept: it was edited, it was edited and is no longer exported, or the user made it. */
  reason: "edited" | "orphaned" | "added";
}

export interface VaultContents {
  pages: Page[];
  /** The pages of the whole store. They are compared with a 0.1.0 vault, which has no hashes, to find edited files. */
  allPages(): Page[];
}

const NOT_A_FILE = "not a file";

/** Replaces or deletes only the files that are still as an export wrote them, and returns the others that it met. */
export function writeVault(
  folder: string,
  { pages, allPages }: VaultContents,
  onProgress: (done: number) => void,
): Kept[] {
  const earlier = readMark(folder);
  const paths = new Set(pages.map(({ path }) => path));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const parent of new Set([...earlier.keys(), ...paths].map(dirname))) {
    if (parent !== ".") requireInside(folder, join(folder, parent));
  }
  fillInHashes(folder, earlier, allPages);
  writeMark(folder, earlier);

  const listing: Listing = new Map();
  const kept: Kept[] = [];
  // Old pages are deleted first, as a new page's name may differ from an old one's only in case.
  for (const [path, hashes] of earlier) {
    const present = paths.has(path) ? undefined : hashOfFile(join(folder, path));
    if (!present) continue;
    if (hashes.includes(present)) rmSync(join(folder, path));
    else {
      kept.push({ path, reason: "orphaned" });
      listing.set(path, hashes);
    }
  }
  for (const [done, { path, render }] of pages.entries()) {
    const text = render();
    const hash = hashOfPage(text);
    const present = hashOfFile(join(folder, path));
    const hashes = earlier.get(path);
    if (present && present !== hash && !hashes?.includes(present)) {
      kept.push({ path, reason: hashes ? "edited" : "added" });
      if (hashes) listing.set(path, hashes);
    } else {
      if (present !== hash) writePage(folder, path, text, hash);
      listing.set(path, [hash]);
    }
    onProgress(done);
  }
  removeEmptyFolders(folder, [...earlier.keys()]);
  writeMark(folder, listing);
  return kept;
}

function hashOfFile(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() ? hashOfPage(readFileSync(path)) : NOT_A_FILE);
}

/** Records the page's hash and then writes it atomically, so an interrupted export leaves no page that looks edited. */
function writePage(folder: string, path: string, text: string, hash: string): void {
  const draft = join(folder, `${MARK}.tmp`);
  addToMark(folder, path, hash);
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  rmSync(draft, { force: true });
  writeFileSync(draft, text, { flag: "wx" });
  renameSync(draft, join(folder, path));
}

function removeEmptyFolders(folder: string, paths: string[]): void {
  const parents = new Set(paths.flatMap(foldersAbove).map((parent) => join(folder, parent)));
  for (const parent of [...parents].sort().reverse()) {
    const isFolder = lstatSync(parent, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder && readdirSync(parent).length === 0) rmdirSync(parent);
  }
}
