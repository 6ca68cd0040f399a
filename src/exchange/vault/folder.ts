import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { requireInside, writeAtomically } from "../../clients/files.ts";
import { foldersAbove, staysInside } from "../../verify/tree.ts";

/** Marks a folder as ours, and lists the pages in it that the next export may replace. */
const MARK = ".moorline-vault";
/** What Finder, or Obsidian on creating a vault, leaves in a folder that its user takes for empty. */
const CLUTTER = [".DS_Store", ".obsidian"];

export interface Page {
  /** From the vault's root. */
  path: string;
  render(): string;
}

/** Replaces the pages of the last export. What the user added, such as Obsidian's settings, stays. */
export function writeVault(folder: string, pages: Page[], onProgress: (done: number) => void): void {
  const earlier = new Set(earlierPages(folder));
  const paths = new Set(pages.map(({ path }) => path));
  const theirs = [...paths.difference(earlier)].find((path) => existsSync(join(folder, path)));
  if (theirs) throw new UserError(`${join(folder, theirs)} was not written by an export, and is in the way. Move it.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const all = [...earlier.union(paths)];
  for (const parent of new Set(all.map(dirname))) if (parent !== ".") requireInside(folder, join(folder, parent));

  // First, so that an export which is cut short leaves no page unlisted.
  writeAtomically(join(folder, MARK), all.join("\n"));
  for (const path of earlier) rmSync(join(folder, path), { force: true });
  for (const [done, { path, render }] of pages.entries()) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), render(), { flag: "wx" });
    onProgress(done);
  }
  const parents = new Set([...earlier].flatMap(foldersAbove).map((parent) => join(folder, parent)));
  for (const parent of [...parents].sort().reverse()) {
    if (existsSync(parent) && readdirSync(parent).length === 0) rmdirSync(parent);
  }
  writeAtomically(join(folder, MARK), [...paths].join("\n"));
}

function earlierPages(folder: string): string[] {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && readdirSync(folder).every((name) => CLUTTER.includes(name)))) return [];
  if (!existsSync(join(folder, MARK))) {
    throw new UserError(`${folder} is in use and was not made by an export, so it is left alone. Name a new folder.`);
  }
  const listed = readFileSync(join(folder, MARK), "utf8").split(/\r?\n/);
  return listed.filter((path) => path.endsWith(".md") && staysInside(path));
}
