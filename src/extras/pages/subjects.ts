// Decides which files and folders of a tree get a page.
import { posix } from "node:path";
import { contentHash } from "../../base/ids.ts";
import { foldersAbove, type WorkingTree } from "../../knowledge/claims/tree.ts";
import { skipReasonByContent, skipReasonByName } from "../../knowledge/code/file-rules.ts";
import { readTreeFile } from "../../knowledge/code/files.ts";
import { languageOf } from "../../knowledge/code/parse/languages.ts";
import { weightOfPath } from "../../knowledge/code/roles.ts";

export interface Subject {
  path: string;
  /** Set for a folder: the paths whose pages its own page is written from. */
  children?: string[];
}

/** The project's own source: no tests, examples, dependencies or generated code. */
export async function sourcesOf(tree: WorkingTree): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  for (const path of (await tree.files()).toSorted()) {
    const text = weightOfPath(path) === 1 && !tree.stat(path)?.isSymbolicLink() ? readSource(tree, path) : undefined;
    if (text?.trim()) sources.set(path, text);
  }
  return sources;
}

export function readSource({ checkout }: WorkingTree, path: string): string | undefined {
  const bytes = languageOf(path) && !skipReasonByName(path) ? readTreeFile(checkout.root, path) : undefined;
  if (!bytes || skipReasonByContent(path, bytes)) return undefined;
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** Lists children before their folder. A folder with one child gets no page, which would only repeat the child's. */
export function subjectsOf(files: string[]): Subject[] {
  const paths = new Set([...files, ...files.flatMap(foldersAbove)]);
  const inside = Map.groupBy(paths, (path) => posix.dirname(path));
  const subjects: Subject[] = [];
  const visit = (path: string): string[] => {
    const children = inside.get(path)?.flatMap(visit);
    if (children?.length === 1) return children;
    subjects.push({ path, children });
    return [path];
  };
  if (files.length > 0) visit(".");
  return subjects;
}

/** Hashes content rather than commits, so that an edit costs one model call, before or after it is committed. */
export function digestOf(path: string, material: string): number {
  return contentHash(`${path}\n${material}`);
}

export function isInside(path: string, place: string): boolean {
  return place === "." || `${path}/`.startsWith(`${place}/`);
}
