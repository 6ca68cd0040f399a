// Finds where each table and index of a damaged store begins, without trusting any one byte of its schema.
import { Database } from "bun:sqlite";
import { UserError } from "../../base/errors.ts";
import { APPLICATION_ID } from "../../store/db/migrate.ts";
import { MIGRATIONS } from "../../store/db/migrations.ts";
import { isGarbledVersion } from "./damage.ts";
import { childrenOf, HEADER, PAGE_TYPES, type PageFile } from "./pages.ts";

/** A row of `sqlite_master` that has pages. */
export interface Tree {
  type: "table" | "index";
  name: string;
  tbl_name: string;
  rootpage: number;
  sql: string | null;
}

export interface Survey {
  /** The schema version, or undefined if the file is not a Moorline store. */
  version: number | undefined;
  /** The tables and indexes, with a `rootpage` of 0 where none was found. */
  trees: Tree[];
  /** The pages that some branch points to, which may lie past the end of a file that was cut short. */
  children: Set<number>;
}

/** A schema's rows have their type, names, root page and SQL side by side. */
const SCHEMA_ROW = /(?:table|index|trigger)\w{1,200}.{1,4}CREATE /s;
/** Another program may share a few of our definitions by chance. */
const FEWEST_DEFINITIONS = 5;

export function survey(file: PageFile): Survey {
  const { schemaText, roots, children } = scan(file);
  const header = file.read(1);
  const statedVersion = header.readInt32BE(HEADER.versionAt);
  const isMarkedOurs = header.readInt32BE(HEADER.ownerAt) === APPLICATION_ID;
  if (isMarkedOurs && statedVersion > MIGRATIONS.length && !isGarbledVersion(statedVersion)) {
    throw new UserError("The store is from a newer Moorline, so nothing was changed. Upgrade, then repair it.");
  }
  const versions = treesByVersion().map((trees, index) => ({
    version: index + 1,
    trees,
    found: trees.filter(({ sql }) => sql && schemaText.includes(sql)).length,
    hints: 2 * Number(trees.length === roots.size) + Number(index + 1 === statedVersion),
  }));
  const [best] = versions.sort((a, b) => b.found - a.found || b.hints - a.hints || b.version - a.version);
  const isOurs = best && (best.found >= FEWEST_DEFINITIONS || isMarkedOurs);
  if (!isOurs) return { version: undefined, trees: [], children };

  const stated = new Map(best.trees.map((tree) => [tree.name, statedRoot(tree, schemaText)]));
  const restored = Array.from({ length: best.version }, (_, age) => treesAfterVacuum(best.version - age, best.version));
  const chosen = chooseRoots(best.trees, stated, roots, [best.trees, ...restored]);
  const trees = best.trees.map((tree) => {
    const rootpage = chosen.get(tree.name) ?? 0;
    return { ...tree, rootpage: rootpage > 1 && rootpage <= file.count() ? rootpage : 0 };
  });
  return { version: best.version, trees, children };
}

export function storedAs({ type, sql }: Tree): Tree["type"] {
  return /WITHOUT ROWID$/.test(sql ?? "") ? "index" : type;
}

/** A root is a page of a b-tree that no other points to. Freed pages are zeroed, so they do not pass for one. */
function scan(file: PageFile): { schemaText: string; roots: Map<number, Tree["type"]>; children: Set<number> } {
  let schemaText = file.read(1).toString("latin1");
  const roots = new Map<number, Tree["type"]>();
  const children = new Set<number>();
  for (let number = 2, last = file.count(); number <= last; number++) {
    const page = file.read(number);
    if (page.includes("CREATE ") && SCHEMA_ROW.test(page.toString("latin1"))) schemaText += page.toString("latin1");
    else if (page[0] === PAGE_TYPES.tableLeaf || page[0] === PAGE_TYPES.tableBranch) roots.set(number, "table");
    else if (page[0] === PAGE_TYPES.indexLeaf || page[0] === PAGE_TYPES.indexBranch) roots.set(number, "index");
    for (const child of childrenOf(page)) children.add(child);
  }
  for (const child of children) roots.delete(child);
  return { schemaText, roots, children };
}

/**
 * Reads a tree's root page from the raw bytes of its schema row, or returns 0. The row's header ends with the width of
 * that number, and then the length of the SQL in one byte or two.
 */
function statedRoot({ type, name, tbl_name }: Tree, schemaText: string): number {
  const names = type + name + tbl_name;
  const at = schemaText.indexOf(names);
  const width = schemaText.charCodeAt(schemaText.charCodeAt(at - 2) > 127 ? at - 3 : at - 2);
  if (!(width >= 1 && width <= 4)) return 0;
  const digits = Buffer.from(schemaText.slice(at + names.length, at + names.length + width), "latin1");
  return digits.reduce((root, digit) => 256 * root + digit, 0);
}

/**
 * Assigns a root page to each table and index. The root that the schema states is kept if it is the usual one, or a
 * root of the right type that no other tree states. The other trees share the remaining roots: in their usual order if
 * there are as many roots as trees, since a later migration's tables lie after the data, and otherwise each takes its
 * usual one.
 */
function chooseRoots(
  trees: Tree[],
  stated: Map<string, number>,
  roots: Map<number, Tree["type"]>,
  layouts: Tree[][],
): Map<string, number> {
  const fit = (layout: Tree[]): number =>
    layout.filter((tree) => roots.get(tree.rootpage) === storedAs(tree)).length +
    layout.filter((tree) => stated.get(tree.name) === tree.rootpage).length;
  const [layout = []] = layouts.toSorted((a, b) => fit(b) - fit(a));
  const usual = new Map(layout.map(({ name, rootpage }) => [name, rootpage]));
  const claims = Map.groupBy(stated.values(), (root) => root);
  const free = new Map(roots);
  const chosen = new Map<string, number>();
  const choose = (pick: (tree: Tree) => number | false | undefined): void => {
    for (const tree of layout.toSorted((a, b) => a.rootpage - b.rootpage)) {
      const root = !chosen.has(tree.name) && pick(tree);
      if (!root) continue;
      chosen.set(tree.name, root);
      free.delete(root);
    }
  };
  const ifFree = (tree: Tree, root = 0): number | false => free.get(root) === storedAs(tree) && root;
  const nextInOrder = (tree: Tree): number | false | undefined => {
    const left = [...free.keys()].filter((root) => ifFree(tree, root));
    const wanting = trees.filter((other) => !chosen.has(other.name) && storedAs(other) === storedAs(tree));
    return left.length === wanting.length && left[0];
  };

  choose(({ name }) => stated.get(name) === usual.get(name) && stated.get(name));
  choose((tree) => claims.get(stated.get(tree.name) ?? 0)?.length === 1 && ifFree(tree, stated.get(tree.name)));
  choose(nextInOrder);
  choose((tree) => ifFree(tree, usual.get(tree.name)));
  choose(nextInOrder);
  // As a last resort the stated root is used even if it does not look like one, since it may be the damaged page.
  choose(({ name }) => ![...chosen.values()].includes(stated.get(name) ?? 0) && stated.get(name));
  return chosen;
}

const TREES = "SELECT * FROM sqlite_master WHERE rootpage > 0";

/** For each schema version, the tables and indexes with the root pages that they have in a store created at it. */
function treesByVersion(): Tree[][] {
  using model = new Database(":memory:");
  return MIGRATIONS.map((migration) => {
    model.run(migration);
    return model.query<Tree, []>(TREES).all();
  });
}

/** The tables and indexes, with their root pages, of a store that was restored at `backupVersion` and then migrated. */
function treesAfterVacuum(backupVersion: number, version: number): Tree[] {
  using model = new Database(":memory:");
  for (const migration of MIGRATIONS.slice(0, backupVersion)) model.run(migration);
  model.run("VACUUM");
  for (const migration of MIGRATIONS.slice(backupVersion, version)) model.run(migration);
  return model.query<Tree, []>(TREES).all();
}
