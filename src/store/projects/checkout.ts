import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { git } from "./git.ts";

/** A working tree, or a folder outside git. Found by reading files, since starting git costs more than a save. */
export interface Checkout {
  root: string;
  git?: {
    /** Holds this worktree's HEAD. */
    ownDir: string;
    /** Shared by all worktrees of the repository. */
    commonDir: string;
  };
}

export interface Head {
  branch: string | null;
  commit: string | null;
}

const COMMIT_ID = /^[0-9a-f]{40,64}$/;

export function locateCheckout(folder: string): Checkout {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(
      `${folder} is not a folder. Give the project's folder, or its name from \`moorline project list\`.`,
    );
  }
  const start = realpathSync(folder);
  for (let root = start; ; root = dirname(root)) {
    const marker = join(root, ".git");
    const ownDir = resolve(root, readLine(marker)?.replace(/^gitdir: /, "") ?? marker);
    if (existsSync(join(ownDir, "HEAD"))) {
      const commonDir = realpathSync(resolve(ownDir, readLine(join(ownDir, "commondir")) ?? "."));
      return { root, git: { ownDir, commonDir } };
    }
    if (root === dirname(root)) return { root: start };
  }
}

/** The path that identifies a checkout and all its worktrees in the table `places`. */
export function placePathOf({ root, git: dirs }: Checkout): string {
  return dirs?.commonDir ?? root;
}

export function folderOfPlace(path: string): string {
  return path.replace(/\/\.git$/, "");
}

/** The folders that a place has files in: its own, and its linked worktrees. */
export function worktreesOfPlace(path: string): string[] {
  const linked = join(path, "worktrees");
  const markers = (existsSync(linked) ? readdirSync(linked) : []).flatMap((name) => {
    const marker = readLine(join(linked, name, "gitdir"));
    return marker ? resolve(linked, name, marker) : [];
  });
  return [path, ...markers].map(folderOfPlace);
}

export function readHead({ root, git: dirs }: Checkout): Head {
  if (!dirs) return { branch: null, commit: null };
  if (existsSync(join(dirs.commonDir, "reftable"))) {
    const ask = (args: string[]): string | null => git(root, args)?.trim() || null;
    return { branch: ask(["branch", "--show-current"]), commit: ask(["rev-parse", "--verify", "HEAD"]) };
  }
  const head = readLine(join(dirs.ownDir, "HEAD")) ?? "";
  const ref = /^ref: (refs\/.+)$/.exec(head)?.[1];
  const commit = ref ? (readLine(join(dirs.commonDir, ref)) ?? packedRef(dirs.commonDir, ref) ?? "") : head;
  return { branch: ref?.replace(/^refs\/heads\//, "") ?? null, commit: COMMIT_ID.test(commit) ? commit : null };
}

function packedRef(commonDir: string, ref: string): string | undefined {
  return readLine(join(commonDir, "packed-refs"))
    ?.split("\n")
    .find((line) => line.endsWith(` ${ref}`))
    ?.split(" ")[0];
}

function readLine(path: string): string | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8").trim() : undefined;
}
