import { posix } from "node:path";

/** Reads a file of the tree by its path from the root. */
export type ReadFile = (path: string) => string | undefined;

/** The tree's paths, arranged so that resolving an import does not scan them all. */
export class ImportTree {
  private readonly paths: Set<string>;
  private readonly byEnding = new Map<string, string[]>();
  private readonly byFolder: Map<string, string[]>;
  private readonly remembered = new Map<string, unknown>();

  constructor(
    paths: Iterable<string>,
    readonly read: ReadFile,
  ) {
    this.paths = new Set(paths);
    this.byFolder = Map.groupBy(this.paths, (path) => posix.dirname(path));
    for (const path of this.paths) {
      const parts = path.split("/");
      for (const first of parts.keys()) {
        const ending = parts.slice(first).join("/");
        const sharing = this.byEnding.get(ending) ?? [];
        sharing.push(path);
        this.byEnding.set(ending, sharing);
      }
    }
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** The first of the candidates that exists, as a list of one or none. */
  first(candidates: string[]): string[] {
    const found = candidates.map((path) => posix.normalize(path)).find((path) => this.paths.has(path));
    return found ? [found] : [];
  }

  /** The paths whose last segments are `ending`. */
  endingIn(ending: string): string[] {
    return this.byEnding.get(ending) ?? [];
  }

  filesIn(folder: string): string[] {
    return this.byFolder.get(folder) ?? [];
  }

  foldersEndingIn(ending: string): string[] {
    return this.once(`folders ${ending}`, () =>
      [...this.byFolder.keys()].filter((folder) => `/${folder}`.endsWith(`/${ending}`)),
    );
  }

  /** The closest file with one of these names in the folder of `path` or above it. */
  nearest(path: string, ...names: string[]): string | undefined {
    return this.first(foldersAbove(path).flatMap((folder) => names.map((name) => `${folder}/${name}`)))[0];
  }

  once<Value>(key: string, compute: () => Value): Value {
    if (!this.remembered.has(key)) this.remembered.set(key, compute());
    return this.remembered.get(key) as Value;
  }
}

/** From the file's own folder up to the root, which is `.`. */
export function foldersAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, index) => parts.slice(0, -1 - index).join("/") || ".");
}

export function beside(path: string, relative: string): string {
  return posix.join(posix.dirname(path), relative);
}

/** The one candidate, or none if there are several: a wrong edge misleads more than a missing one. */
export function only(paths: string[]): string[] {
  return paths.length === 1 ? paths : [];
}
