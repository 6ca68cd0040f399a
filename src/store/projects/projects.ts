import { UserError } from "../../base/errors.ts";
import { randomId } from "../../base/ids.ts";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import type { Store } from "../db/store.ts";
import { folderOfPlace } from "./checkout.ts";

export interface Project {
  seq: number;
  id: string;
  name: string;
}

/** Stands in an entry's `project` when it belongs to every project. */
export const GLOBAL = 0;

export function projectBySeq(store: Store, seq: number): Project | undefined {
  return store.get("SELECT seq, id, name FROM projects WHERE seq = ?", seq);
}

export function projectByName(store: Store, name: string): Project | undefined {
  return store.get("SELECT seq, id, name FROM projects WHERE name = ?1 OR id = ?1", oneLine(name));
}

/** Other programs write a folder `My-App` as `my-app` or `my_app`. */
export function looseName(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[ _-]+/g, "-");
}

/** The project of this name, or else the only one whose name differs just in case or separators. */
export function projectByLooseName(
  store: Store,
  name: string,
  counts: (project: Project) => boolean = () => true,
): Project | undefined {
  const exact = projectByName(store, name);
  if (exact && counts(exact)) return exact;
  const alike = allProjects(store).filter((each) => looseName(each.name) === looseName(name) && counts(each));
  return alike.length === 1 ? alike[0] : undefined;
}

export function requireProject(store: Store, name: string): Project {
  const project = projectByName(store, name);
  if (project) return project;
  throw new UserError(`No project is called ${JSON.stringify(name)}. See the names with \`moorline project list\`.`);
}

export function allProjects(store: Store): Project[] {
  return store.all("SELECT seq, id, name FROM projects ORDER BY name");
}

export function placesOf(store: Store, project: number): string[] {
  return store.column("SELECT path FROM places WHERE project = ?", project);
}

/** The folders on this machine where the project has been used. */
export function foldersOf(store: Store, project: number): string[] {
  return [...new Set(placesOf(store, project).map(folderOfPlace))];
}

/** A name that is taken gets a number, as two unrelated folders may share one. */
export function createProject(store: Store, wanted: string): Project {
  const base = checkedName(wanted);
  let name = base;
  for (let number = 2; projectByName(store, name); number++) name = `${base}-${number}`;
  const id = randomId();
  return { seq: store.run("INSERT INTO projects (id, name) VALUES (?, ?)", id, name).seq, id, name };
}

export function ensureNamedProject(store: Store, name: string): Project {
  return projectByName(store, name) ?? store.write(() => projectByName(store, name) ?? createProject(store, name));
}

export function renameProject(store: Store, project: Project, wanted: string): Project {
  const name = checkedName(wanted);
  if ((projectByName(store, name) ?? project).seq !== project.seq) {
    throw new UserError(`A project is already called ${name}. Pick another name, or use \`moorline project merge\`.`);
  }
  store.run("UPDATE projects SET name = ? WHERE seq = ?", name, project.seq);
  return { ...project, name };
}

/** When the project last took entries out of another, or 0. */
export function splitTimeOf(store: Store, project: number): number {
  return store.value("SELECT split_at FROM projects WHERE seq = ?", project) ?? 0;
}

/**
 * Records the time of a split. It is later than every known split, even if the clocks of the user's machines differ.
 */
export function markSplit(store: Store, project: number): void {
  const latest = store.value<number>("SELECT max(split_at) FROM projects") ?? 0;
  store.run("UPDATE projects SET split_at = ? WHERE seq = ?", Math.max(Date.now(), latest + 1), project);
}

/** The project that took over the one with this id in a merge. */
export function projectMergedInto(store: Store, id: string): number | undefined {
  return store.value("SELECT project FROM project_aliases WHERE value = ? AND kind = 'merged'", id);
}

function checkedName(wanted: string): string {
  const name = oneLine(wanted);
  if (name && name.length <= MAX_LABEL_CHARS) return name;
  throw new UserError(`A project's name takes 1 to ${MAX_LABEL_CHARS} characters. Choose one that fits.`);
}
