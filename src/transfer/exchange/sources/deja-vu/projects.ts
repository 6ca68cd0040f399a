import { basename, dirname, join } from "node:path";
import type { Owner } from "../../import-record.ts";
import type { ReadOptions } from "../../import-source.ts";
import { isFolder } from "../../reading/files.ts";

/** What a note is filed under when its writer names no project. */
const NO_PROJECT = ["", "notes", "-"];

/**
 * deja-vu shortens a folder to two words with a slash. For the folder `code/tide-tables`, a conversation's note has
 * that path, while `deja remember` splits the last name at its dashes, and writes `tide/tables`.
 */
export function ownerOf(name: string, isPromoted: boolean, { home, folders, projects }: ReadOptions): Owner {
  const project = name.replace(/^imported:/, "");
  if (NO_PROJECT.includes(project) && !projects.includes(project)) return { global: true };
  if (project.startsWith("/")) return { folder: project, calledAtSource: name };
  if (!project.includes("/")) return { project, calledAtSource: name };
  const dashed = project.replaceAll("/", "-");
  const matches = [
    folders.filter((folder) => folder.endsWith(`/${project}`) || basename(folder) === dashed),
    folders.filter((folder) => basename(folder).endsWith(`-${dashed}`)),
    [join(home, project), ...(dirname(project) === basename(home) ? [join(dirname(home), project)] : [])],
  ];
  const [folder, other] = matches.map((list) => list.filter(isFolder)).find((list) => list.length > 0) ?? [];
  return { project: isPromoted ? basename(project) : dashed, folder: other ? undefined : folder, calledAtSource: name };
}
