// Finds projects that may hold the wrong folders, where only the user can tell.
import { shellWord } from "../base/shell.ts";
import { oneLine } from "../base/text.ts";
import type { Store } from "../store/store.ts";
import { folderOfPlace } from "./checkout.ts";
import { lookAtPlaces, type Place } from "./places.ts";
import { allProjects, type Project } from "./projects.ts";
import { groupByRemote } from "./remote-groups.ts";

export interface ProjectAdvice {
  /** Whether one folder is now given another's memory. */
  isLeak: boolean;
  detail: string;
  fix: string;
}

export function adviceOnProjects(store: Store): ProjectAdvice[] {
  const projects = allProjects(store);
  const places = new Map(projects.map(({ seq }) => [seq, lookAtPlaces(store, seq)]));
  const inUse = projects.filter(({ seq }) => places.get(seq)?.some(({ exists }) => exists));
  return projects.flatMap((project) => {
    const own = places.get(project.seq) ?? [];
    if (inUse.includes(project)) return adviceOnMixed(store, project, own);
    return own.length > 0 ? adviceOnDeleted(store, project, inUse) : adviceOnRecovered(project);
  });
}

/** An older store does not say how its folders came together, so they are not parted unasked. */
function adviceOnMixed(store: Store, { seq, name }: Project, places: Place[]): ProjectAdvice[] {
  if (store.value("SELECT 1 FROM project_aliases WHERE project = ? AND kind = 'merged'", seq)) return [];
  const [first, ...others] = groupByRemote(places.filter(({ exists, remotes }) => exists && remotes.length > 0));
  const folderOf = (group: Place[] = []): string => oneLine(folderOfPlace(group[0]?.path ?? ""));
  return others.map((group) => ({
    isLeak: true,
    detail: `${folderOf(first)} and ${folderOf(group)} share the memory of ${name}, but no remote`,
    fix: `If they are two projects, run \`moorline project split ${shellWord(folderOf(group))}\`.`,
  }));
}

/** A repository that moved host and was cloned anew looks just like another app from the same starter. */
function adviceOnDeleted(store: Store, deleted: Project, inUse: Project[]): ProjectAdvice[] {
  const sql = `SELECT other.project FROM project_aliases AS own JOIN project_aliases AS other USING (value, kind)
               WHERE own.project = ? AND kind = 'root-commit'`;
  const relatives = store.column<number>(sql, deleted.seq);
  const [heir, ...rivals] = inUse.filter(({ seq }) => relatives.includes(seq));
  if (!heir || rivals.length > 0) return [];
  const detail = `The folder of ${deleted.name} is gone, and ${heir.name} has the same first commit`;
  const command = `moorline project merge ${shellWord(deleted.name)} ${shellWord(heir.name)}`;
  return [{ isLeak: false, detail, fix: `If they are one repository, run \`${command}\`.` }];
}

/** The migration gives this name to orphaned facts whose project it cannot tell. */
function adviceOnRecovered({ name }: Project): ProjectAdvice[] {
  if (!/^recovered-\d+$/.test(name)) return [];
  const fix = `See them with \`moorline fact stats --project ${name}\`, then run \`moorline project merge ${name} PROJECT\`.`;
  return [{ isLeak: false, detail: `${name} holds facts that a merge had left with no project`, fix }];
}
