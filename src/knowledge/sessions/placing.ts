import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import { ensureProject, findProject } from "../../store/projects/identify.ts";
import { lookAtPlaces, needsSaving, REGROUP_JOB } from "../../store/projects/places.ts";
import { createProject } from "../../store/projects/projects.ts";

export interface Placed {
  project: number;
  root: string;
}

/** The project of a conversation's folder, which in an old transcript may be long gone. */
export function findPlace(store: Store, cwd: string): Placed | undefined {
  const checkout = checkoutOf(cwd);
  const project = checkout ? findProject(store, checkout)?.seq : rememberedProject(store, cwd);
  return project === undefined ? undefined : { project, root: rootOf(cwd, checkout) };
}

export function ensurePlace(store: Store, cwd: string): Placed {
  const checkout = checkoutOf(cwd);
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

/** A removed subfolder, or a worktree that was kept inside its repository, still belongs to that repository. */
function checkoutOf(cwd: string): Checkout | undefined {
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
