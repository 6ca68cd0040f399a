// Checks that take git, run ahead of the hooks that need their results.
import { existsSync } from "node:fs";
import { selfCommand } from "../../base/self.ts";
import { childEnvironment } from "../../base/settings.ts";
import type { JobHandler } from "../../store/db/jobs.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { DEPENDENCIES_JOB, INSTRUCTIONS_JOB } from "../rules/queue.ts";
import { keep } from "./checking/kept.ts";
import { WorkingTree } from "./tree.ts";

const LIMIT_MS = 120_000;
const GIVE_WAY_MS = 50;

export const CLAIM_JOBS: Record<string, JobHandler> = {
  async [DEPENDENCIES_JOB]({ target: root }, { settings }) {
    if (!existsSync(root)) return;
    const { dependenciesEverKnown } = await import("./checking/history.ts");
    const tree = new WorkingTree(locateCheckout(root));
    const dependencies = await dependenciesEverKnown(tree);
    keep(settings.home, root, "dependencies", { commit: tree.head().commit, dependencies });
  },

  async [INSTRUCTIONS_JOB]({ target: root }, { settings, giveWay }) {
    if (!existsSync(root) || settings.brief_tokens === 0) return;
    const { instructionDocuments } = await import("./instructions/documents.ts");
    if ((await instructionDocuments(new WorkingTree(locateCheckout(root)), process.env)).length === 0) return;
    // In a process of its own, which keeps what it finds, so that the worker stays small and goes on answering.
    const { exited } = Bun.spawn([...selfCommand(), "check", "--docs", "--project", root], {
      cwd: "/",
      env: childEnvironment(settings),
      stdio: ["ignore", "ignore", "ignore"],
      timeout: LIMIT_MS,
    });
    while ((await Promise.race([exited, Bun.sleep(GIVE_WAY_MS)])) === undefined) await giveWay();
  },
};
