import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../base/settings.ts";
import { count, oneLine } from "../../base/text.ts";
import { findSharedFileChanges } from "../../knowledge/shared/file-changes.ts";
import { isPrivateHome, NOTES_FOLDER, SHARED_FOLDER } from "../../knowledge/shared/folder.ts";
import type { Store } from "../../store/db/store.ts";
import type { Workspace } from "../../store/projects/workspace.ts";

const NAMED_PROBLEMS = 5;

export interface SharedProblem {
  path: string;
  message: string;
}

interface Reader {
  store: Store;
  settings: Settings;
  workspace: Workspace;
}

/** The reasons why shared notes of this worktree could not be read. Restricted mode withholds the files' names. */
export function sharedProblems({ store, settings, workspace }: Reader): SharedProblem[] {
  const checkout = workspace.checkout();
  if (!checkout) return [];
  // Some CI jobs make the checkout their HOME. Without this warning, `check` would see no notes there and always pass.
  if (existsSync(join(checkout.root, NOTES_FOLDER)) && isPrivateHome(store, checkout.root)) {
    const message = "It is in a private home, so it is not read. Set HOME to a folder outside the repository.";
    return [{ path: NOTES_FOLDER, message }];
  }
  const sql = "SELECT path, problem AS message FROM shared_files WHERE root = ? AND problem IS NOT NULL";
  const { changed = [], outdated = [] } = store.writable ? {} : findSharedFileChanges(store, checkout.root);
  const withheld = settings.mode === "restricted" && { path: SHARED_FOLDER, message: "A file in it cannot be read." };
  const problems = store
    .all<SharedProblem>(sql, checkout.root)
    .filter(({ path }) => !outdated.some((file) => file.path === path))
    .map((problem) => withheld || problem);
  if (changed.length === 0) return problems;
  const message =
    `${count(changed.length, "note")} in it changed, and the store cannot be written from here. ` +
    "Moorline's MCP tools, or any command outside this sandbox, will take them in.";
  return [{ path: SHARED_FOLDER, message }, ...problems];
}

export function problemNotices(problems: SharedProblem[] = []): string[] {
  const more = problems.length - NAMED_PROBLEMS;
  return [
    ...problems.slice(0, NAMED_PROBLEMS).map(({ path, message }) => oneLine(`Skipped ${path}: ${message}`)),
    ...(more > 0 ? [`${count(more, "more file")} skipped; \`moorline check --json\` lists them all.`] : []),
  ];
}
