// Finds our git hooks in every repository, for `setup`, `doctor` and `uninstall`.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { type Change, readText } from "../../agents/files.ts";
import type { Finding } from "../../base/finding.ts";
import { allHomes, type Homes } from "../../base/settings.ts";
import { columnOfStore } from "../../store/db/read-only-query.ts";
import { nearestCheckout } from "../../store/projects/homes.ts";
import { hookRemovals, hooksFolder, hookUpgrades } from "./git-hooks.ts";
import { INDEX_JOB } from "./queue.ts";

/**
 * Version 0.1.0 kept no list of its git hooks, but one that has run left its repository's path in one of these tables.
 */
const KNOWN_FOLDERS = `SELECT path FROM places UNION SELECT root FROM code_trees UNION SELECT root FROM conversations
                       UNION SELECT target FROM jobs WHERE kind = '${INDEX_JOB}'`;

/**
 * Adds a folder to the list of those with our git hooks. The list is a file, so that a repair or a restore of the store
 * cannot lose it.
 */
export function recordHooksFolder(home: string, folder: string): void {
  if (!recordedFolders(home).includes(folder)) appendFileSync(listPath(home), `${folder}\0`, { mode: 0o600 });
}

export function gitHookRemovals(homes: Homes, cwd: string): Change[] {
  return hookFolders(homes, cwd).flatMap(hookRemovals);
}

export function gitHookUpgrades(homes: Homes, cwd: string): Change[] {
  return hookFolders(homes, cwd).flatMap(hookUpgrades);
}

export function checkGitHooks(homes: Homes, cwd: string = process.cwd()): Finding[] {
  const paths = gitHookUpgrades(homes, cwd).map(({ path }) => path);
  if (paths.length === 0) return [];
  return [
    { name: "git hooks", level: "WARN", detail: `out of date: ${paths.join(", ")}`, fix: "Run `moorline setup`." },
  ];
}

function hookFolders(homes: Homes, cwd: string): string[] {
  const known = [cwd, ...allHomes(homes).flatMap((home) => columnOfStore(home, KNOWN_FOLDERS))];
  const checkouts = new Map(known.map(nearestCheckout).map((checkout) => [checkout.root, checkout]));
  // `core.hooksPath` may have been set only after the hooks were installed.
  const inRepositories = checkouts
    .values()
    .flatMap((checkout) => (checkout.git ? [hooksFolder(checkout), join(checkout.git.commonDir, "hooks")] : []));
  return [...new Set([...allHomes(homes).flatMap(recordedFolders), ...inRepositories])].filter((path) =>
    existsSync(path),
  );
}

function recordedFolders(home: string): string[] {
  return readText(listPath(home))?.split("\0").filter(Boolean) ?? [];
}

function listPath(home: string): string {
  return join(home, "git-hook-folders");
}
