import { z } from "zod";
import { readMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import {
  type Alias,
  aliasesOf,
  formerRemotesOf,
  isRemote,
  retireAliases,
  withoutAliases,
} from "../../store/projects/aliases.ts";
import {
  allProjects,
  createProject,
  GLOBAL,
  type Project,
  placesOf,
  projectByName,
  projectMergedInto,
  splitTimeOf,
} from "../../store/projects/projects.ts";
import { FULL_ID, parseFields } from "../exchange/fields.ts";
import { parseObject } from "../exchange/line.ts";
import { ALIASES, addAliasesIfNoPlace, projectByRemote } from "../exchange/project-aliases.ts";
import { EVERY_PROJECT, fileText, type RemoteFile } from "./layout.ts";

const PROJECT_FILE = z.object({
  name: z.string().trim().min(1).max(256),
  device: FULL_ID,
  aliases: ALIASES,
  split_at: z.int().optional(),
});

/** A project as the machine that first sent it knew it. */
export type RemoteProject = z.output<typeof PROJECT_FILE>;

export function parseProject(text: string): RemoteProject {
  return parseFields(PROJECT_FILE, parseObject(text));
}

/**
 * A project's file on the remote. It keeps other machines' aliases, unless a place here gave one up, so that machines
 * which share the project's id agree on the file.
 */
export function projectText(store: Store, { seq, name }: Project, remote: RemoteProject | undefined): string {
  const all = [...withoutAliases(remote?.aliases ?? [], formerRemotesOf(store, seq)), ...aliasesOf(store, seq)];
  const distinct = new Map(all.map(({ kind, value }) => [`${kind} ${value}`, { kind, value }]));
  const aliases = [...distinct.keys()].sort().map((key) => distinct.get(key));
  const device = remote?.device ?? readMeta(store, "device");
  const split_at = Math.max(remote?.split_at ?? 0, splitTimeOf(store, seq)) || undefined;
  return fileText({ name: remote?.name ?? name, device, aliases, split_at });
}

/** Maps each project with files on the remote to its local `seq`. An unknown one is created, with no folder yet. */
export function matchProjects(
  store: Store,
  remote: Map<string, RemoteProject>,
  files: RemoteFile[],
): Map<string, number> {
  const matched = new Map([[EVERY_PROJECT, GLOBAL]]);
  const owned = Map.groupBy(files, ({ owner }) => owner);
  const wanted = [...remote].filter(([id]) => owned.has(id));
  for (const [id, project] of wanted) {
    const seq =
      projectByName(store, id)?.seq ??
      projectMergedInto(store, id) ??
      // The notes of a project that was split off may still be mixed with the other's here.
      (project.split_at ? undefined : byKnownFile(store, owned.get(id) ?? [])) ??
      projectByRemote(store, project.aliases);
    if (seq) matched.set(id, seq);
  }
  for (const [id, project] of wanted) {
    // Projects that one machine keeps apart, such as two made from one template, must not be joined by a weak match.
    const siblings = wanted.flatMap(([other, { device }]) => (device === project.device && matched.get(other)) || []);
    const seq =
      matched.get(id) ??
      projectByRemote(store, project.aliases) ??
      byRootCommitOrName(store, project, siblings) ??
      adopt(store, id, project);
    matched.set(id, seq);
    addAliasesIfNoPlace(store, seq, project.aliases);
  }
  for (const seq of new Set(matched.values())) {
    if (seq === GLOBAL || placesOf(store, seq).length > 0) continue;
    // A project with no folder here drops the remotes that it no longer has, or it would claim a clone of one of them.
    const current = wanted.flatMap(([id, { aliases }]) => (matched.get(id) === seq ? aliases : []));
    if (current.length > 0) retireAliases(store, seq, withoutAliases(aliasesOf(store, seq).filter(isRemote), current));
  }
  return matched;
}

/** The local project that holds most of these files' records. This also follows a `project merge`. */
function byKnownFile(store: Store, files: RemoteFile[]): number | undefined {
  return store.value(
    `SELECT project FROM (SELECT project FROM json_each(?1) CROSS JOIN entries ON entries.id = value
                          UNION ALL SELECT project FROM json_each(?1) CROSS JOIN facts ON facts.id = value)
     WHERE project != ${GLOBAL} GROUP BY project ORDER BY count(*) DESC`,
    JSON.stringify(files.map(({ id }) => id)),
  );
}

/** Matches by root commit, unless both projects have a hosted origin. A project outside git is matched by name. */
function byRootCommitOrName(store: Store, { name, aliases }: RemoteProject, taken: number[]): number | undefined {
  const isHosted = (list: Alias[]): boolean => list.some(({ kind, value }) => kind === "origin" && value[0] !== "/");
  const candidates = allProjects(store).filter((local) => {
    if (taken.includes(local.seq)) return false;
    const own = aliasesOf(store, local.seq);
    if (own.length === 0) return local.name === name && (aliases.length === 0 || !placesOf(store, local.seq)[0]);
    const sharesRoot = own.some(({ kind, value }) => kind === "root-commit" && aliases.some((a) => a.value === value));
    return sharesRoot && !(isHosted(own) && isHosted(aliases));
  });
  return (candidates.length === 1 ? candidates[0] : candidates.find((local) => local.name === name))?.seq;
}

function adopt(store: Store, id: string, { name }: RemoteProject): number {
  const { seq } = createProject(store, name);
  store.run("UPDATE projects SET id = ? WHERE seq = ?", id, seq);
  return seq;
}
