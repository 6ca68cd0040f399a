// Finds projects that may hold the wrong folders, where only the user can tell.
import { shortId } from "../../base/ids.ts";
import { shellWord } from "../../base/shell.ts";
import { oneLine } from "../../base/text.ts";
import { readMeta, writeMeta } from "../db/meta.ts";
import type { Store } from "../db/store.ts";
import { folderOfPlace } from "./checkout.ts";
import { lookAtPlaces, type Place } from "./places.ts";
import { allProjects, type Project, splitTimeOf } from "./projects.ts";
import { groupByRemote } from "./remote-groups.ts";

/**
 * How long the entries that a split could not assign are reported. Without a limit, those in the right project would be
 * listed forever.
 */
const UNDECIDED_SHOWN_MS = 30 * 24 * 60 * 60 * 1000;
const UNDECIDED_LISTED = 20;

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
    if (inUse.includes(project))
      return [...adviceOnMixed(store, project, own), ...adviceOnUndecided(store, project, own)];
    // A new clone at the same path takes over the place's row, which leaves only what was written there.
    const sql = "SELECT 1 FROM written_in CROSS JOIN entries USING (id) WHERE project = ?";
    const hadFolder = own.length > 0 || store.value(sql, project.seq);
    return hadFolder ? adviceOnDeleted(store, project, inUse) : adviceOnRecovered(project);
  });
}

/**
 * Reports folders that share a project but no remote. An older store does not record why they were joined, so they are
 * not split automatically.
 */
function adviceOnMixed(store: Store, { seq, name }: Project, places: Place[]): ProjectAdvice[] {
  if (store.value("SELECT 1 FROM project_aliases WHERE project = ? AND kind = 'merged'", seq)) return [];
  const [first, ...others] = groupByRemote(places.filter(({ exists, remotes }) => exists && remotes.length > 0));
  const folderOf = (group: Place[] = []): string => oneLine(folderOfPlace(group[0]?.path ?? ""));
  const fixFor = (group: Place[]): string =>
    `If they are two projects, run \`moorline project split ${shellWord(folderOf(group))}\`.`;
  // Version 0.1.0 gave a deleted folder's memory to any repository with the same first commit.
  const sql = "SELECT count(DISTINCT value) > 1 FROM project_aliases WHERE project = ? AND kind GLOB '*origin'";
  const isUnknown = ({ exists, remotes, path }: Place): boolean =>
    !exists && remotes.length === 0 && path.endsWith(".git");
  const deleted = first && store.value(sql, seq) ? places.filter(isUnknown) : [];
  return [
    ...others.map((group) => ({
      isLeak: true,
      detail: `${folderOf(first)} and ${folderOf(group)} share the memory of ${name}, but no remote`,
      fix: fixFor(group),
    })),
    ...deleted.map((place) => ({
      isLeak: false,
      detail: `${folderOf(first)} has the memory of the deleted ${folderOf([place])}, which may have had another origin`,
      fix: fixFor([place]),
    })),
  ];
}

/** Saves the ids that an automatic split could not assign, for `doctor` to list. Must run in a transaction. */
export function recordUndecided(store: Store, { id }: Project, ids: string[]): void {
  if (ids.length > 0) writeMeta(store, `undecided:${id}`, JSON.stringify(ids));
}

function adviceOnUndecided(store: Store, { seq, id, name }: Project, places: Place[]): ProjectAdvice[] {
  const noted = readMeta(store, `undecided:${id}`);
  if (!noted || Date.now() - splitTimeOf(store, seq) > UNDECIDED_SHOWN_MS) return [];
  const ids = store.column<string>(
    `SELECT value FROM json_each(?1) WHERE EXISTS (SELECT 1 FROM entries WHERE entries.id = value AND project != ?2)
       OR EXISTS (SELECT 1 FROM facts WHERE facts.id = value AND project != ?2)`,
    noted,
    seq,
  );
  if (ids.length === 0) return [];
  const folder = shellWord(oneLine(folderOfPlace(places.find(({ exists }) => exists)?.path ?? "")));
  const more = ids.length > UNDECIDED_LISTED ? ` and ${ids.length - UNDECIDED_LISTED} more` : "";
  const listed = ids.slice(0, UNDECIDED_LISTED).map(shortId).join(", ") + more;
  const detail = `When ${name} was parted, nothing told whose these were, so they stayed behind: ${listed}`;
  return [{ isLeak: true, detail, fix: `To move one, run \`moorline project split ${folder} --take ID\`.` }];
}

/**
 * Suggests a merge when a deleted project has a live one's first commit. It is not automatic, as a repository that
 * moved host looks just like another app from the same starter.
 */
function adviceOnDeleted(store: Store, deleted: Project, inUse: Project[]): ProjectAdvice[] {
  const sql = `SELECT other.project FROM project_aliases AS own JOIN project_aliases AS other USING (value, kind)
               WHERE own.project = ? AND kind = 'root-commit'`;
  const relatives = store.column<number>(sql, deleted.seq);
  const [successor, ...others] = inUse.filter(({ seq }) => relatives.includes(seq));
  if (!successor || others.length > 0) return [];
  const detail = `The folder of ${deleted.name} is gone, and ${successor.name} has the same first commit`;
  const command = `moorline project merge ${shellWord(deleted.name)} ${shellWord(successor.name)}`;
  return [{ isLeak: false, detail, fix: `If they are one repository, run \`${command}\`.` }];
}

/** The migration gives this name to orphaned facts whose project it cannot tell. */
function adviceOnRecovered({ name }: Project): ProjectAdvice[] {
  if (!/^recovered-\d+$/.test(name)) return [];
  const fix = `See them with \`moorline fact stats --project ${name}\`, then run \`moorline project merge ${name} PROJECT\`.`;
  return [{ isLeak: false, detail: `${name} holds facts that a merge had left with no project`, fix }];
}
