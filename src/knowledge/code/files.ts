import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { xdgConfigFolder } from "../../agents/locations.ts";
import { codeOf } from "../../base/errors.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { gitInvocation, gitLines } from "../../store/projects/git.ts";
import { MAX_FILE_BYTES } from "./file-rules.ts";

const OWN_IGNORE_FILE = ".moorlineignore";
const NEVER_WALKED = new Set([".git", "node_modules", ".venv"]);

/** The patterns of one ignore file, and the folder that they are relative to: empty, or ending in a slash. */
interface Rules {
  folder: string;
  patterns: Ignore;
}

/** What is in the working tree now and not ignored, tracked or not. A nested repository is a project of its own. */
export async function listFiles(checkout: Checkout): Promise<string[]> {
  const listing = gitListing(checkout);
  const git = listing && Bun.spawn({ ...listing, stderr: "ignore" });
  const [output, status] = await Promise.all([git?.stdout.text(), git?.exited]);
  return filesOf(checkout, status === 0 ? output : undefined);
}

/** A regular file within the size limit. Nothing if it is missing, unreadable, or reached by a link that leaves the tree. */
export function readTreeFile(root: string, path: string): Uint8Array | undefined {
  return ifReadable(() => {
    const real = realpathSync.native(join(root, path));
    if (!real.startsWith(join(root, "/"))) return undefined;
    const found = statSync(real);
    return found.isFile() && found.size <= MAX_FILE_BYTES ? readFileSync(real) : undefined;
  });
}

export function readTreeText(root: string, path: string): string | undefined {
  const bytes = readTreeFile(root, path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Runs `read`, and gives undefined if the file is missing or unreadable. One such file must not end a whole run. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EACCES|EPERM|ELOOP|ENAMETOOLONG|ERR_INVALID_ARG_VALUE)$/.test(codeOf(error)))
      return undefined;
    throw error;
  }
}

// With no index every file counts as untracked, so deleted files drop out and ignore rules reach tracked ones too.
// Unlike `status` and `diff`, `ls-files` never runs a repository's filter commands.
function gitListing({ root, git }: Checkout): ReturnType<typeof gitInvocation> | undefined {
  if (!git || !Bun.which("git")) return undefined;
  const { cmd, env } = gitInvocation(root, ["--work-tree=.", "ls-files", "-z", "--others", "--exclude-standard"]);
  return { cmd, env: { ...env, GIT_INDEX_FILE: join(git.ownDir, "absent-index") } };
}

function filesOf(checkout: Checkout, listedByGit: string | undefined): string[] {
  const { root } = checkout;
  const paths =
    listedByGit?.split("\0").filter((path) => path && !path.endsWith("/")) ?? walk(root, "", excludesOf(checkout));
  const folders = paths.filter((path) => path.endsWith(`/${OWN_IGNORE_FILE}`)).map((path) => `${posix.dirname(path)}/`);
  const rules = ["", ...folders.sort()].flatMap((folder) => readRules(root, folder, OWN_IGNORE_FILE));
  return rules.length > 0 ? paths.filter((path) => !isIgnored(path, rules)) : paths;
}

/** What git would ignore beside `.gitignore`, in a repository that it refuses, such as one of another owner. */
function excludesOf(checkout: Checkout): Rules[] {
  if (!checkout.git) return [];
  const [configured] = gitLines("/", ["config", "--type=path", "--get", "core.excludesFile"]);
  const own = configured ? resolve(checkout.root, configured) : join(xdgConfigFolder(process.env), "git/ignore");
  return [own, join(checkout.git.commonDir, "info/exclude")].flatMap((path) =>
    rulesIn(
      "",
      ifReadable(() => (statSync(path).isFile() ? readFileSync(path, "utf8") : "")),
    ),
  );
}

function walk(root: string, folder: string, inherited: Rules[]): string[] {
  const children = ifReadable(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
  const holds = (wanted: string): boolean => children.some(({ name }) => name === wanted);
  if (folder && holds(".git")) return [];
  const rules = holds(".gitignore") ? [...inherited, ...readRules(root, folder, ".gitignore")] : inherited;
  return children.flatMap((child) => {
    const path = folder + child.name + (child.isDirectory() ? "/" : "");
    if (NEVER_WALKED.has(child.name) || isIgnored(path, rules)) return [];
    return child.isDirectory() ? walk(root, path, rules) : [path];
  });
}

function readRules(root: string, folder: string, name: string): Rules[] {
  return rulesIn(folder, readTreeText(root, folder + name));
}

function rulesIn(folder: string, text: string | undefined): Rules[] {
  return text ? [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : [];
}

/** As in git, the deepest file with a matching pattern decides. */
function isIgnored(path: string, rules: Rules[]): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    if (!path.startsWith(folder)) continue;
    const { ignored, unignored } = patterns.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
