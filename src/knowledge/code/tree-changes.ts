import { lstatSync, type Stats } from "node:fs";
import { relative } from "node:path";
import { physicalPath } from "../../base/paths.ts";
import { allHomes, type Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { otherHomePathTest } from "../../store/projects/homes.ts";
import { skipReasonByName } from "./file-rules.ts";
import { ifReadable, listFiles } from "./files.ts";
import { treeAt } from "./trees.ts";

/** Raise it when the rules, the parser or the chunks change, and every file is read again. */
export const INDEX_FORMAT = 1;

/** A file written this recently can be written again without its times changing. */
const CLOCK_TICK_MS = { fine: 20, wholeSeconds: 2000 };
const UNSURE = 0;

export interface FileStat {
  path: string;
  stamp: number;
  size: number;
  isLink: boolean;
}

/** How a tree differs from its index, going by names and stat alone. */
export interface TreeChanges {
  /** New files, and those whose content may have changed. */
  touched: FileStat[];
  gone: string[];
}

export async function findTreeChanges(store: Store, settings: Settings, checkout: Checkout): Promise<TreeChanges> {
  const { root } = checkout;
  const now = Date.now();
  // Git lists the tree while the files that are already known are looked at here.
  const listing = listFiles(checkout);
  const known = knownStamps(store, root);
  const unchanged = new Set<string>();
  for (const [path, stamp] of known) {
    if (stamp !== UNSURE && statFile(root, path, now)?.stamp === stamp) unchanged.add(path);
  }

  const homes = allHomes(settings).map((home) => `${relative(root, physicalPath(home))}/`);
  const isOfAnotherHome = otherHomePathTest(settings, checkout);
  const touched: FileStat[] = [];
  for (const path of await listing) {
    if (isOfAnotherHome(path)) continue;
    if (!unchanged.has(path)) {
      const file =
        homes.some((home) => path.startsWith(home)) || isDependencyOrOwnOutput(path)
          ? undefined
          : statFile(root, path, now);
      if (!file) continue;
      touched.push(file);
    }
    known.delete(path);
  }
  return { touched, gone: [...known.keys()] };
}

function knownStamps(store: Store, root: string): Map<string, number> {
  const sql = "SELECT path, stamp FROM code_files WHERE tree = ?";
  return new Map(store.rows<[string, number]>(sql, treeAt(store, root)?.seq ?? null));
}

/** Dependencies and Moorline's own files are not part of the project, so they are not even recorded as skipped. */
function isDependencyOrOwnOutput(path: string): boolean {
  const reason = skipReasonByName(path);
  return reason === "dependency" || reason === "own-output";
}

function statFile(root: string, path: string, now: number): FileStat | undefined {
  const stat = ifReadable(() => lstatSync(`${root}/${path}`));
  return stat && { path, stamp: stampOf(stat, now), size: stat.size, isLink: stat.isSymbolicLink() };
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats, now: number): number {
  const tick = ctimeMs % 1000 === 0 ? CLOCK_TICK_MS.wholeSeconds : CLOCK_TICK_MS.fine;
  if (now - ctimeMs < tick) return UNSURE;
  // The change time detects nearly every edit, so the other fields are mixed in cheaply. A real hash would add a third
  // to the cost of the stat.
  const rest = Math.imul(size, 0x9e3779b1) ^ Math.imul(mtimeMs, 0x85ebca6b) ^ Math.imul(ino, 0xc2b2ae35);
  return Math.floor(ctimeMs * 1000) + rest + INDEX_FORMAT;
}
