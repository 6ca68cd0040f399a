// A passage as the statement that it makes. A document leaves to its layout much that a note would spell out.
import { dirname, join } from "node:path";
import { findCitations } from "../citations/find.ts";
import type { PathCitation } from "../citations/types.ts";
import { pathsMeant } from "../lookup/resolve-path.ts";
import type { Statement } from "../statement.ts";
import { staysInside, type Tree } from "../tree.ts";
import type { Document } from "./documents.ts";
import type { Passage } from "./passage.ts";

/** `tree` has the files that the passage was written about. Nothing if it is about none of them. */
export async function statementOf(passage: Passage, document: Document, tree: Tree): Promise<Statement | undefined> {
  const { form, text, directory } = passage;
  if (form === "command") {
    const folder = directory ? [join(document.folder, directory), directory].find(isFolderOf(tree)) : document.folder;
    return folder === undefined ? undefined : { text, folder };
  }
  const paths = pathsIn(text);
  const folders = [...(await foldersInContext(passage, document, tree)), document.folder];
  if (form === "tree") {
    const path = treePath(text.slice(1, -1), folders, tree);
    return path ? { text: `\`${path}${tree.isFolder(path) ? "/" : ""}\`` } : undefined;
  }
  let spelledOut = text;
  for (const { path, text: written } of paths) {
    // A link goes by where the file is, and prose by what it is about.
    const bases = /^\.\.?\//.test(written)
      ? [dirname(document.path), ...folders]
      : [...folders, ".", dirname(document.path)];
    const whole = bases.map((folder) => join(folder, path)).find(isIn(tree));
    if (!whole || whole === path) continue;
    const alone = new RegExp(`(?<![\\w./-])${RegExp.escape(written)}(?![\\w/-])`, "g");
    spelledOut = spelledOut.replace(alone, () => (tree.isFolder(whole) ? `${whole}/` : whole));
  }
  return { text: spelledOut, folder: folders[0] };
}

function pathsIn(text: string): PathCitation[] {
  return findCitations(text).filter((each) => each.kind === "path");
}

function isIn(tree: Tree): (path: string) => boolean {
  return (path) => path !== "." && staysInside(path) && tree.has(path);
}

function isFolderOf(tree: Tree): (path: string) => boolean {
  return (path) => staysInside(path.replace(/\/$/, "")) && tree.isFolder(path.replace(/\/$/, ""));
}

/** The folders that the headings and list items above a passage name, nearest first. */
async function foldersInContext({ context }: Passage, document: Document, tree: Tree): Promise<string[]> {
  const folders: string[] = [];
  for (const { path, marking } of context.toReversed().flatMap(pathsIn)) {
    const within = [...folders, document.folder].map((folder) => join(folder, path)).find(isIn(tree));
    const [only, other] = within ? [within] : await pathsMeant(tree, { path, marking }, document.folder);
    if (only && !other && tree.isFolder(only)) folders.unshift(only);
  }
  return folders;
}

/** The top of a drawn tree may be the project's own name, which is no part of a path. */
function treePath(drawn: string, folders: string[], tree: Tree): string | undefined {
  const path = drawn.replace(/\/$/, "");
  const under = (end: string): string[] => [...folders, "."].map((folder) => join(folder, end));
  const [top = "", ...rest] = path.split("/");
  if (under(top).some(isIn(tree))) return under(path).find(isIn(tree));
  return rest.length > 0 ? under(rest.join("/")).find(isIn(tree)) : undefined;
}
