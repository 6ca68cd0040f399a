import type { Store } from "../../store/db/store.ts";
import { readTreeText } from "./files.ts";
import type { Import } from "./parse/types.ts";
import { resolveImport } from "./resolve-imports.ts";
import { ImportTree } from "./resolve-imports-tree.ts";

export interface ResolvedImport extends Import {
  /** The file that it is written in. */
  path: string;
  /** Empty for what lies outside the project. */
  files: string[];
}

export interface Dependent {
  path: string;
  /** 1 for a file that imports the target itself. */
  depth: number;
  /** The file that it imports directly, on the way to the target. */
  through: string;
}

export interface Importer {
  path: string;
  line: number;
  /** What it takes from the target, where the language says so. */
  names: string[];
}

/** Who imports whom in an indexed tree. Resolved on demand, since one new file can change what any import means. */
export class ImportGraph {
  readonly #written: Map<string, string | null>;
  readonly #tree: ImportTree;
  #importers: Map<string, string[]> | undefined;

  constructor(store: Store, root: string) {
    const rows = store.all<{ path: string; imports: string | null }>(
      `SELECT path, imports FROM code_files LEFT JOIN code_versions ON code_versions.seq = version
       WHERE tree = (SELECT seq FROM code_trees WHERE root = ?)`,
      root,
    );
    this.#written = new Map(rows.map(({ path, imports }) => [path, imports]));
    this.#tree = new ImportTree(this.#written.keys(), (path) => readTreeText(root, path));
  }

  #importsOf(path: string): ResolvedImport[] {
    const imports: Import[] = JSON.parse(this.#written.get(path) ?? "[]");
    return imports.map((imported) => ({ path, ...imported, files: resolveImport(path, imported, this.#tree) }));
  }

  /** The imports of these files, except those of one another. */
  importsFrom(paths: string[]): ResolvedImport[] {
    const inside = new Set(paths);
    const imports = paths.flatMap((path) => this.#importsOf(path));
    return imports.filter(({ files }) => !files.some((file) => inside.has(file)));
  }

  importersOf(paths: string[]): Importer[] {
    const inside = new Set(paths);
    return this.dependentsOf(paths, 1).map(({ path }) => {
      const imports = this.#importsOf(path).filter(({ files }) => files.some((file) => inside.has(file)));
      return { path, line: imports[0]?.line ?? 1, names: imports.flatMap(({ names }) => names ?? []) };
    });
  }

  filesImportedBy(path: string): string[] {
    return [...new Set(this.#importsOf(path).flatMap(({ files }) => files))];
  }

  /** The files that reach any of `paths` through at most `maxDepth` imports, nearest first. */
  dependentsOf(paths: string[], maxDepth: number): Dependent[] {
    this.#importers ??= this.#reversed();
    const reached = new Map(paths.map((path) => [path, { path, depth: 0, through: path }]));
    for (const { path: through, depth } of reached.values()) {
      if (depth === maxDepth) break;
      for (const path of this.#importers.get(through) ?? [])
        reached.getOrInsert(path, { path, depth: depth + 1, through });
    }
    return [...reached.values()].filter(({ depth }) => depth > 0);
  }

  #reversed(): Map<string, string[]> {
    const importers = new Map<string, string[]>();
    for (const path of this.#written.keys()) {
      for (const target of this.filesImportedBy(path)) importers.getOrInsert(target, []).push(path);
    }
    return importers;
  }
}

/** The files that `paths` import or are imported by, as of the last index. None if the tree has no index. */
export function importNeighbours(store: Store, root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const graph = new ImportGraph(store, root);
  const imported = paths.flatMap((path) => graph.filesImportedBy(path)).filter((path) => !paths.includes(path));
  return [...new Set([...imported, ...graph.dependentsOf(paths, 1).map(({ path }) => path)])];
}
