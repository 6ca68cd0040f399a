import { count, oneLine } from "../base/text.ts";
import type { Checkout } from "../project/checkout.ts";
import type { Project } from "../project/projects.ts";
import type { Store } from "../store/store.ts";
import { SHARED_FOLDER } from "./folder.ts";
import { surveySharedFiles } from "./survey.ts";

const NAMED_PROBLEMS = 5;

export interface SharedProblem {
  path: string;
  message: string;
}

interface Place {
  store: Store;
  project: Project | undefined;
  checkout: Checkout | undefined;
}

/**
 * The project's copies that this worktree has no file for. A store that cannot be written cannot follow the files,
 * so there it also hides those whose file has changed.
 */
export function hiddenSharedNotes({ store, project, checkout }: Place): number[] {
  if (!project || !checkout) return [];
  const sql = `SELECT seq, EXISTS (SELECT 1 FROM shared_files INDEXED BY shared_files_by_entry
                                   WHERE entry = seq AND root = ?) AS here
               FROM entries INDEXED BY entries_shared WHERE project = ? AND shared IS NOT NULL`;
  const copies = store.all<{ seq: number; here: number }>(sql, checkout.root, project.seq);
  const outdated = store.writable || copies.length === 0 ? [] : surveySharedFiles(store, checkout.root).outdated;
  return [...copies.flatMap(({ seq, here }) => (here ? [] : seq)), ...outdated.flatMap(({ entry }) => entry ?? [])];
}

/** Why shared notes of this worktree are missing from a read. Restricted mode keeps the names back. */
export function sharedProblems(store: Store, checkout: Checkout | undefined, isRestricted: boolean): SharedProblem[] {
  if (!checkout) return [];
  const sql = "SELECT path, problem AS message FROM shared_files WHERE root = ? AND problem IS NOT NULL";
  const { changed = [], outdated = [] } = store.writable ? {} : surveySharedFiles(store, checkout.root);
  const problems = store
    .all<SharedProblem>(sql, checkout.root)
    .filter(({ path }) => !outdated.some((file) => file.path === path))
    .map((problem) => (isRestricted ? { path: SHARED_FOLDER, message: "A file in it cannot be read." } : problem));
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
