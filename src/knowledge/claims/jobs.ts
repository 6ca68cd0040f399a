// Checks that take git, run ahead of the hooks that need their results.

import { existsSync } from "node:fs";
import type { JobHandler } from "../../store/db/jobs.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { underGitConfig } from "../../store/projects/git-config.ts";
import { DEPENDENCIES_JOB, INSTRUCTIONS_JOB } from "../rules/queue.ts";
import { keep } from "./checking/kept.ts";
import { WorkingTree } from "./tree.ts";

export const CLAIM_JOBS: Record<string, JobHandler> = {
  async [DEPENDENCIES_JOB]({ target: root, payload }, { settings }) {
    if (!existsSync(root)) return;
    const { dependenciesEverKnown } = await import("./checking/history.ts");
    const tree = new WorkingTree(locateCheckout(root));
    const dependencies = await underGitConfig(JSON.parse(payload ?? "{}"), () => dependenciesEverKnown(tree));
    keep(settings.home, root, "dependencies", { commit: tree.head().commit, dependencies });
  },

  async [INSTRUCTIONS_JOB]({ target: root, payload }, { settings, giveWay }) {
    if (!existsSync(root) || settings.brief_tokens === 0) return;
    const { checkForBrief } = await import("./instructions/background.ts");
    const tree = new WorkingTree(locateCheckout(root));
    await underGitConfig(JSON.parse(payload ?? "{}"), () => checkForBrief(tree, settings, giveWay));
  },
};
