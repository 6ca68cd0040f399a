import { basename, isAbsolute, join } from "node:path";
import ignore from "ignore";
import { expandTilde, holdsHome, isWithin, physicalPath } from "../../../../base/paths.ts";
import { locateCheckout } from "../../../../store/projects/checkout.ts";
import { looseName } from "../../../../store/projects/projects.ts";
import type { Owner } from "../../import-record.ts";
import type { ReadOptions, UserFolders } from "../../import-source.ts";
import { MARKDOWN } from "../../notes/describe.ts";
import { ForeignDatabase, hasSchema } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";
import { filesUnder, isFile, readText } from "../../reading/files.ts";
import { settingsIn } from "../../reading/settings.ts";

export const CONFIG = "config.json";
/** The project that basic-memory makes by itself, for notes on anything. */
const CATCH_ALL = "main";
const IGNORED_BY_DEFAULT = "venv\nenv\nbuild\ndist\n__pycache__\n*.egg-info";

export interface NoteProject {
  name: string;
  /** Missing for a project that is only in the cloud. */
  folder?: string;
}

export function dataFolder({ env, home }: UserFolders): string {
  if (env.BASIC_MEMORY_CONFIG_DIR) return env.BASIC_MEMORY_CONFIG_DIR;
  return env.XDG_CONFIG_HOME ? join(env.XDG_CONFIG_HOME, "basic-memory") : join(home, ".basic-memory");
}

export function projectsIn(data: string, { env }: UserFolders): NoteProject[] {
  return Object.entries(settingsIn(join(data, CONFIG)).child("projects").values).map(([name, value]) => {
    // Earlier versions have only a path here.
    const entry = new Fields(typeof value === "string" ? { path: value } : value);
    const paths = ["local_sync_path", "path"].map((key) => expandTilde(entry.text(key) ?? "", env));
    const folder = paths.find(isAbsolute);
    return { name, folder: folder && physicalPath(folder) };
  });
}

/** Notes that are kept inside a repository are about it, unless it is a repository of notes. */
export function ownerOf({ name, folder = "" }: NoteProject, all: NoteProject[], options: ReadOptions): Owner {
  if (options.projects.some((each) => looseName(each) === looseName(name))) return { project: name };
  const { root, git } = locateCheckout(folder);
  const isShared = all.filter((each) => each.folder && isWithin(root, each.folder)).length > 1;
  const isOfCode = root !== folder || (name !== CATCH_ALL && options.projects.includes(basename(root)));
  if (git && isOfCode && !isShared && !holdsHome(root)) return { folder: root };
  return name === CATCH_ALL ? { global: true } : { project: name };
}

/** The files that basic-memory itself would index. */
export function noteFiles(folder: string, data: string): string[] {
  const patternsIn = (path: string, fallback: string): string => (isFile(path) ? readText(path) : fallback);
  const ignored = ignore()
    .add(patternsIn(join(data, ".bmignore"), IGNORED_BY_DEFAULT))
    .add(patternsIn(join(folder, ".gitignore"), ""));
  return [...filesUnder(folder, MARKDOWN)].filter((file) => !ignored.ignores(file));
}

/** When each of a project's notes was made. Its file has no date, and was written anew at every edit. */
export function creationTimes(data: string, project: string): Map<string, () => number | undefined> {
  const path = join(data, "memory.db");
  if (!hasSchema(path, ["entity.project_id", "entity.created_at", "project.permalink"])) return new Map();
  using db = new ForeignDatabase(path);
  const sql = `SELECT file_path, entity.created_at FROM entity JOIN project ON project.id = project_id
               WHERE ? IN (project.name, project.permalink)`;
  return new Map(db.all(sql, project).map((row) => [row.required("file_path"), () => row.localTime("created_at")]));
}
