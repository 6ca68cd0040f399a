// The file that marks a folder as a vault of ours, and says what each of its pages held when we wrote it.
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../../agents/files.ts";
import { UserError } from "../../../base/errors.ts";
import { staysInside } from "../../../knowledge/claims/tree.ts";

export const MARK = ".moorline-vault";
/** What Finder, or Obsidian on creating a vault, leaves in a folder that its user takes for empty. */
const CLUTTER = [".DS_Store", ".obsidian"];
/** Stands for the hash of a page whose text as we wrote it is not known. */
export const UNKNOWN = "unknown";

/** The hashes of each page, by its path. There are none in a mark of 0.1.0, and two after an export was cut short. */
export type Listing = Map<string, string[]>;

export function hashOfPage(content: string | Uint8Array): string {
  return Bun.SHA256.hash(content, "hex");
}

export function readMark(folder: string): Listing {
  const listing: Listing = new Map();
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && readdirSync(folder).every((name) => CLUTTER.includes(name)))) return listing;
  if (!existsSync(join(folder, MARK))) {
    throw new UserError(`${folder} is in use and was not made by an export, so it is left alone. Name a new folder.`);
  }
  for (const line of readFileSync(join(folder, MARK), "utf8").split(/\r?\n/)) {
    const [path = "", ...hashes] = line.split("\t");
    if (path.endsWith(".md") && staysInside(path)) listing.getOrInsert(path, []).push(...hashes);
  }
  return listing;
}

/** The hashes come last on a line, so that 0.1.0 finds no page there that it would replace. */
export function writeMark(folder: string, listing: Listing): void {
  const lines = [...listing].map(([path, hashes]) => `${[path, ...hashes].join("\t")}\n`);
  writeAtomically(join(folder, MARK), lines.join(""));
}

export function addToMark(folder: string, path: string, hash: string): void {
  appendFileSync(join(folder, MARK), `${path}\t${hash}\n`);
}
