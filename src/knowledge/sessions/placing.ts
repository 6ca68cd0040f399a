import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { ensureProjectOfRemote, projectOfRemote } from "../../store/projects/by-remote.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import { ensureProject, findProject } from "../../store/projects/identify.ts";
import { lookAtPlaces, needsSaving, REGROUP_JOB } from "../../store/projects/places.ts";
import { createProject, GLOBAL } from "../../store/projects/projects.ts";

export interface Placed {
  project: number;
  root: string;
}

/** The job that merges a removed worktree's own project into that of its remote. */
export const JOIN_JOB = "join";

/** The project of a conversation's folder, which in an old transcript may be long gone. Then its `remote` tells. */
export function findPlace(store: Store, cwd: string, remote?: string): Placed | undefined {
  const owner = remote && !existsSync(cwd) && projectOfRemote(store, remote);
  if (owner) return { project: owner, root: cwd };
  const checkout = checkoutOf(cwd);
  const project = checkout ? findProject(store, checkout)?.seq : rememberedProject(store, cwd);
  return project === undefined ? undefined : { project, root: rootOf(cwd, checkout) };
}

export function ensurePlace(store: Store, cwd: string, remote?: string): Placed {
  const checkout = checkoutOf(cwd);
  const ofRemote = checkout || rememberedProject(store, cwd) ? projectOfRemote : ensureProjectOfRemote;
  const owner = remote && !existsSync(cwd) && ofRemote(store, remote);
  if (owner) return { project: owner, root: cwd };
  // A folder's name alone does not make it an existing project, so a taken name gets a number.
  const name = clip(oneLine(basename(cwd)), MAX_LABEL_CHARS - 8) || "root";
  const project = checkout
    ? ensureProject(store, checkout).seq
    : (rememberedProject(store, cwd) ?? store.write(() => createProject(store, name)).seq);
  // Check for a changed remote here too, since someone who only uses hooks runs no command that would notice it.
  if (checkout && lookAtPlaces(store, project).some(needsSaving)) {
    store.writeDerived(() => enqueue(store, REGROUP_JOB, checkout.root, PRIORITY.withoutEmbedding));
  }
  return { project, root: rootOf(cwd, checkout) };
}

/** Call it once a conversation has named its remote: others of the same folder may have been placed without one. */
export function queueJoining(store: Store, root: string, remote: string | undefined): void {
  if (!remote || existsSync(root) || strayProjectsAt(store, root).length === 0) return;
  enqueue(store, JOIN_JOB, root, PRIORITY.withoutEmbedding, remote);
}

/** The projects that were made for a folder which was already gone. */
export function strayProjectsAt(store: Store, root: string): number[] {
  const sql = `SELECT DISTINCT project FROM conversations WHERE root = ? AND project != ${GLOBAL}
               AND project NOT IN (SELECT project FROM places UNION ALL SELECT project FROM project_aliases)`;
  return store.column(sql, root);
}

/** A removed subfolder, or a worktree that was kept inside its repository, still belongs to that repository. */
export function checkoutOf(cwd: string): Checkout | undefined {
  let folder = cwd;
  while (!existsSync(folder) || !statSync(folder).isDirectory()) folder = dirname(folder);
  const checkout = locateCheckout(folder);
  return folder === cwd || checkout.git ? checkout : undefined;
}

function rootOf(cwd: string, checkout: Checkout | undefined): string {
  return checkout && existsSync(cwd) ? checkout.root : cwd;
}

function rememberedProject(store: Store, cwd: string): number | undefined {
  const sql = `SELECT project FROM places WHERE path IN (?1, ?1 || '/.git')
               UNION ALL SELECT project FROM conversations WHERE root = ?1 LIMIT 1`;
  return store.value(sql, cwd);
}
