// SQLite reads nothing while one definition is damaged, and Bun's defensive mode rules out `PRAGMA writable_schema`.
// So the copy of a damaged store is given a whole new header and schema, which point to its old tables.
import { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import { sideFiles } from "../../store/db/files.ts";
import { replayLog } from "./log.ts";
import { branchCell, btreePage, HEADER, leafCell, PAGE_TYPES, PageFile } from "./pages.ts";
import { storedAs, survey, type Tree } from "./survey.ts";

export interface Grafted {
  /** The schema version, or undefined if the file is not a Moorline store. */
  version: number | undefined;
  /** The tables whose pages were not found, and which now read as empty. */
  lost: string[];
}

export function graftSchema(path: string): Grafted {
  using file = new PageFile(path);
  replayLog(`${path}-wal`, file);
  for (const side of sideFiles(path)) rmSync(side);
  const { version, trees, children } = survey(file);

  let last = Math.max(file.count(), 1);
  const append = (page: Buffer): number => {
    do last++;
    while (children.has(last));
    file.write(last, page);
    return last;
  };
  const emptyRoot = (tree: Tree): number =>
    append(btreePage(storedAs(tree) === "table" ? PAGE_TYPES.tableLeaf : PAGE_TYPES.indexLeaf, []));
  // A lost index is left out of the schema where possible, since an empty one would make its table look damaged.
  const kept = trees.filter(({ type, rootpage, sql }) => rootpage || type === "table" || !sql);
  const leaves = kept.map((tree, index) => {
    const row = [tree.type, tree.name, tree.tbl_name, tree.rootpage || emptyRoot(tree), tree.sql];
    return append(btreePage(PAGE_TYPES.tableLeaf, [leafCell(index + 1, row)]));
  });
  file.write(1, firstPage(leaves));
  return { version, lost: trees.filter(({ type, rootpage }) => type === "table" && !rootpage).map(({ name }) => name) };
}

/** The file's header, and the root of the schema. Each of its `leaves` holds one row. */
function firstPage(leaves: number[]): Buffer {
  const cells = leaves.slice(0, -1).map((leaf, index) => branchCell(leaf, index + 1));
  const type = leaves.length > 0 ? PAGE_TYPES.tableBranch : PAGE_TYPES.tableLeaf;
  const page = btreePage(type, cells, { start: HEADER.bytes, lastChild: leaves.at(-1) });
  using model = new Database(":memory:");
  model.run("CREATE TABLE any (value)");
  model.serialize().copy(page, 0, 0, HEADER.bytes);
  // The page count and the free list are zeroed: SQLite then goes by the file's size, and a reader needs no free list.
  return page.fill(0, HEADER.pageCountAt, HEADER.freeListEndsAt);
}
