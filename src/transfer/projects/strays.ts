// A removed worktree gets a project of its own until one of its conversations names the remote. Then that is merged.
import { isProjectDisabled } from "../../knowledge/sessions/disabled-projects.ts";
import { strayProjectsAt } from "../../knowledge/sessions/placing.ts";
import type { Job, JobContext } from "../../store/db/jobs.ts";
import { ensureProjectOfRemote } from "../../store/projects/by-remote.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { mergeProjects } from "./move.ts";

export async function joinStrays({ target: root, payload }: Job, { store, settings }: JobContext): Promise<void> {
  // A merge would spread a pause to the other project, or put recorded words in one that was to have none.
  const isSetApart = (project: number): boolean =>
    isProjectDisabled(settings, store, project) ||
    store.value(
      "SELECT 1 FROM exclusions WHERE scope = 'project' AND target = ? AND until IS NULL",
      String(project),
    ) === 1;
  store.write(() => {
    for (const seq of strayProjectsAt(store, root).filter((project) => !isSetApart(project))) {
      const stray = projectBySeq(store, seq);
      const owner = ensureProjectOfRemote(store, JSON.parse(payload ?? ""));
      const into = owner !== undefined && !isSetApart(owner) && projectBySeq(store, owner);
      if (stray && into) mergeProjects(store, stray, into);
    }
  });
}
