// Finding the documents to check.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { agentsWith } from "../../../agents/registry.ts";
import { UserError } from "../../../base/errors.ts";
import { isWithin } from "../../../base/paths.ts";
import type { Environment } from "../../../base/settings.ts";
import { repositoryFolder } from "../../../store/projects/homes.ts";
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { importsOf, SHARED_FILE, textOf } from "../../rules/instruction-files.ts";
import { filesUnder, type WorkingTree } from "../tree.ts";

/** An instruction file in such a folder is another project's, is test data, or is out of use. */
const NOT_OURS =
  /(?:^|\/)(?:node_modules|vendor|third[_-]party|_*fixtures?_*|testdata|templates?|worktrees|archived?)\//;
const MARKDOWN = /\.(?:md|mdc|mdx|markdown)$/i;
/** These tell what once was. */
const HISTORY = /(?:^|\/)(?:change(?:log|s)|history|news|releases?|release[-_]notes)\.\w+$|(?:^|\/)\.changeset\//i;

export interface Document {
  /** From the project's root, or absolute for a file outside it. */
  path: string;
  text: string;
  /** The folder that it speaks of, from the root. */
  folder: string;
  /** The agents that are known to read it. Missing if any may. */
  readers?: string[];
}

/** Every agent's instruction files for the project, with the files that they import. A link counts as its target. */
export async function instructionDocuments(tree: WorkingTree, env: Environment): Promise<Document[]> {
  const { root } = tree.checkout;
  const listed = (await tree.files()).filter((path) => !NOT_OURS.test(path));
  const documents = new Map<string, Document>();
  const add = (given: string, reader?: string): void => {
    const path = realPathInside(root, given);
    if (!path) return;
    const document = documents.getOrInsertComputed(path, () => ({ ...documentAt(root, path), readers: [] }));
    if (!document.readers || (reader && document.readers.includes(reader))) return;
    document.readers = reader ? [...document.readers, reader] : undefined;
    for (const imported of importsOf(document.text, dirname(path))) add(imported, reader);
  };

  for (const path of listed) if (basename(path) === SHARED_FILE) add(path);
  add(SHARED_FILE);
  for (const { name, instructionFiles } of agentsWith("instructionFiles")) {
    for (const pattern of instructionFiles) {
      const glob = new Bun.Glob(`**/${pattern}`);
      // People often have git ignore their own rules, so those of the root are also looked for on disk.
      const onDisk = new Bun.Glob(pattern).scanSync({ cwd: root, dot: true });
      for (const path of [...listed.filter((each) => glob.match(each)), ...onDisk]) add(path, name);
    }
  }
  // The nearer to the root, the more often it is read.
  const all = [...documents.values(), ...(await memoryDocuments(tree, env))];
  return all.filter(({ text }) => text.trim() && !text.includes("\0")).sort((a, b) => depthOf(a) - depthOf(b));
}

async function memoryDocuments({ checkout }: WorkingTree, env: Environment): Promise<Document[]> {
  const folders = [...new Set([repositoryFolder(checkout), checkout.root])];
  const documents: Document[] = [];
  for (const agent of agentsWith("loadMemory")) {
    for (const { path, ownPart } of await agent.loadMemory(env, folders)) {
      const text = textOf(path, MAX_FILE_BYTES);
      documents.push({ path, text: ownPart?.(text) ?? text, folder: ".", readers: [agent.name] });
    }
  }
  return documents;
}

/** The files at these absolute paths, and the Markdown in the folders among them. */
export async function namedDocuments(tree: WorkingTree, paths: string[]): Promise<Document[]> {
  const { root } = tree.checkout;
  const found: string[] = [];
  for (const given of paths) {
    if (!existsSync(given)) throw new UserError(`There is no ${given}. Name a file or a folder that exists.`);
    const real = realpathSync(given);
    const path = isWithin(root, real) ? relative(root, real) || "." : real;
    if (!statSync(real).isDirectory()) found.push(requireText(real, path));
    else if (path === real) throw new UserError(`${given} is outside ${root}. Name its files, or run this there.`);
    else {
      const files = filesUnder(await tree.files(), path);
      const wanted = files.filter((file) => MARKDOWN.test(file) && !HISTORY.test(file));
      found.push(...wanted.flatMap((file) => realPathInside(root, file) ?? []));
    }
  }
  return [...new Set(found)].map((path) => documentAt(root, path));
}

function requireText(real: string, path: string): string {
  const text = textOf(real, MAX_FILE_BYTES);
  if (text.includes("\0") || (!text && statSync(real).size > 3)) {
    throw new UserError(`${path} cannot be read as UTF-8 text of up to 1 MB. Convert or split it.`);
  }
  return path;
}

/** A repository is not trusted to send us to a file outside it. */
function realPathInside(root: string, path: string): string | undefined {
  const real = existsSync(join(root, path)) ? realpathSync(join(root, path)) : undefined;
  return real && isWithin(root, real) ? relative(root, real) : undefined;
}

function documentAt(root: string, path: string): Document {
  const isOutside = isAbsolute(path);
  // The rules in `web/.cursor/rules` speak of `web`.
  const folder = isOutside ? "." : dirname(path.replace(/(^|\/)\.[^/]+\/.*/, "$1file"));
  return { path, folder, text: textOf(isOutside ? path : join(root, path), MAX_FILE_BYTES) };
}

/** An agent's memory comes after the root's own files. */
function depthOf({ path }: Document): number {
  return isAbsolute(path) ? 1.5 : path.split("/").length;
}
