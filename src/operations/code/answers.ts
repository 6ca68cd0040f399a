import { UsageError, UserError } from "../../base/errors.ts";
import { type Dependent, type Importer, ImportGraph, type ResolvedImport } from "../../knowledge/code/graph.ts";
import type { CodeSymbol } from "../../knowledge/code/parse/types.ts";
import { isTest } from "../../knowledge/code/roles.ts";
import { type Definition, findSymbol, type IndexedFile, symbolsOf } from "../../knowledge/code/symbols.ts";
import type { Store } from "../../store/db/store.ts";
import type { Context } from "../operation.ts";
import { currentTree, locate } from "./target.ts";

export interface Question {
  action: "symbol" | "outline" | "imports" | "importers" | "impact";
  target?: string | undefined;
  depth: number;
  limit: number;
}

type Listing =
  | { exact: boolean; definitions: Definition[] }
  | { lines: number; hasErrors: boolean; symbols: CodeSymbol[] }
  | { children: Child[] }
  | { imports: ResolvedImport[] }
  | { importers: Importer[] }
  | { depth: number; dependents: (Dependent & { test: boolean })[] };

/** A file or subfolder in a folder's outline. A subfolder's path ends in a slash. */
export interface Child {
  path: string;
  files: number;
  lines: number;
  /** What a file defines at its top level. */
  defines: string[];
}

export type Answer = Listing & {
  target: string;
  /** How many items there are, of which the list holds the first `limit`. */
  total: number;
  /** False if the tree has changes that the index lacks. */
  current: boolean;
};

export async function answer({ action, target, depth, limit }: Question, context: Context): Promise<Answer> {
  const { store } = context;
  if (!target?.trim() && action !== "outline") {
    throw new UsageError(`${action} needs a target: ${action === "symbol" ? "a name" : "a file or a folder"}.`);
  }
  const { tree, current } = await currentTree(context);
  let total = 0;
  const first = <Item>(items: Item[]): Item[] => {
    total = items.length;
    return items.slice(0, limit);
  };
  if (action === "symbol") {
    const { exact, found } = findSymbol(store, tree, target ?? "");
    return { target: target ?? "", exact, definitions: first(found), total, current };
  }

  const { path, files } = locate(context, tree, target ?? ".");
  const paths = files.map((file) => file.path);
  const file = files.find((each) => each.path === path);
  if (file?.skipped && (action === "outline" || action === "imports")) {
    throw new UserError(`${path} is left out of the index (${file.skipped}). Read the file itself.`);
  }
  const graph = (): ImportGraph => new ImportGraph(store, tree.root);
  const listings: Record<typeof action, () => Listing> = {
    outline: () =>
      file
        ? {
            lines: file.lines ?? 0,
            hasErrors: Boolean(file.has_errors),
            symbols: first(symbolsOf(store, file.version)),
          }
        : { children: first(childrenOf(store, path, files)) },
    imports: () => ({ imports: first(graph().importsFrom(paths)) }),
    importers: () => ({ importers: first(graph().importersOf(paths)) }),
    impact: () => {
      const dependents = graph().dependentsOf(paths, depth);
      return { depth, dependents: first(dependents.map((each) => ({ ...each, test: isTest(each.path) }))) };
    },
  };
  return { target: path || ".", ...listings[action](), total, current };
}

/** Lists subfolders, then files. A chain of folders that each hold only the next, as in Java, is shown as one path. */
function childrenOf(store: Store, folder: string, files: IndexedFile[]): Child[] {
  const indexed = files.filter(({ skipped }) => !skipped);
  const depth = folder ? folder.split("/").length : 0;
  const groups = Map.groupBy(indexed, ({ path }) => path.split("/")[depth]);
  const children = [...groups.values()].map((group) => {
    const path = sharedStart(group.at(0)?.path ?? "", group.at(-1)?.path ?? "");
    const symbols = group.length === 1 ? symbolsOf(store, group[0]?.version ?? null) : [];
    const lines = group.reduce((sum, file) => sum + (file.lines ?? 0), 0);
    return { path, files: group.length, lines, defines: topLevelNames(symbols) };
  });
  return children.sort((a, b) => Number(b.files > 1) - Number(a.files > 1));
}

function sharedStart(first: string, last: string): string {
  if (first === last) return first;
  const segments = last.split("/");
  const shared = first.split("/").findIndex((segment, index) => segment !== segments[index]);
  return `${segments.slice(0, shared).join("/")}/`;
}

/** The names that a file defines, with types and functions before values. Namespaces and members are left out. */
function topLevelNames(symbols: CodeSymbol[]): string[] {
  const outer = symbols.filter(({ kind }) => !["module", "method", "field"].includes(kind));
  const isValue = ({ kind }: CodeSymbol): number => Number(["constant", "variable", "macro"].includes(kind));
  return [...new Set(outer.sort((a, b) => isValue(a) - isValue(b)).map(({ name }) => name))];
}
