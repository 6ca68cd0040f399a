// Keeps projects in step with their places' remotes: splits two apps made from one template, and merges clones that
// have the same origin again.
import { existsSync } from "node:fs";
import { JOIN_JOB } from "../../knowledge/sessions/placing.ts";
import type { JobHandler } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { recordUndecided } from "../../store/projects/advice.ts";
import { addAliases, aliasesOf, originOf, readRootCommits, retireAliases } from "../../store/projects/aliases.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { findProject, projectWithOrigin } from "../../store/projects/identify.ts";
import {
  droppedRemotes,
  lookAtPlaces,
  needsSaving,
  type Place,
  placeRowAt,
  REGROUP_JOB,
  remotesOf,
  savePlace,
} from "../../store/projects/places.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { leavingGroups } from "../../store/projects/split-groups.ts";
import { mergeProjects } from "./move.ts";
import { splitOff } from "./split.ts";
import { joinStrays } from "./strays.ts";

export const PROJECT_JOBS: Record<string, JobHandler> = {
  [JOIN_JOB]: joinStrays,
  async [REGROUP_JOB]({ target: root }, { store }) {
    const project = existsSync(`${root}/`) && findProject(store, locateCheckout(root));
    if (project) regroup(store, project.seq);
  },
};

export function regroup(store: Store, project: number): void {
  const seen = lookAtPlaces(store, project).filter(needsSaving);
  if (seen.length === 0) return;
  // Root commits are read before the write lock is taken, as that walks a repository's whole history.
  const gotFirstCommit = ({ row, stamp }: Place): boolean => stamp.endsWith(":born") && !row.stamp.endsWith(":born");
  const roots = seen.filter(gotFirstCommit).flatMap(({ path }) => readRootCommits(path, path));
  store.write(() => {
    const places = lookAtPlaces(store, project);
    if (places.length === 0) return;
    const leaving = leavingGroups(places);
    retireAliases(store, project, droppedRemotes(store, project, places));
    addAliases(store, project, [...roots, ...remotesOf(places.filter(({ exists }) => exists))]);
    for (const place of places) savePlace(store, place);
    for (const group of leaving) {
      const seqs = group.map(({ row }) => row.seq);
      const split = splitOff(store, project, seqs);
      recordUndecided(store, split.project, split.undecided);
    }
    for (const place of places.filter(hasNewOrigin)) joinClones(store, place);
  });
}

function hasNewOrigin({ remotes, earlierRemotes }: Place): boolean {
  return originOf(remotes) !== undefined && originOf(remotes) !== originOf(earlierRemotes);
}

/**
 * Merges projects that now share an origin. When a repository moves host, its clones get the new address one by one.
 */
function joinClones(store: Store, place: Place): void {
  const row = placeRowAt(store, place.path);
  const match = row && projectWithOrigin(store, place, aliasesOf(store, row.project), row.project);
  if (!row || !match) return;
  const pair = [row.project, match.project].sort((a, b) => a - b);
  const [older, newer] = pair.map((seq) => projectBySeq(store, seq));
  if (!older || !newer || store.value("SELECT 1 FROM places WHERE is_split AND project IN (?, ?)", ...pair)) return;
  mergeProjects(store, newer, older);
  if (match.kin) store.run("UPDATE places SET kin = ? WHERE kin = ?", match.kin, row.kin);
}
