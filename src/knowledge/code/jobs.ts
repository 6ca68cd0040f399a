import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { selfCommand } from "../../base/self.ts";
import { childEnvironment, type Settings } from "../../base/settings.ts";
import type { JobHandler } from "../../store/db/jobs.ts";
import { underGitConfig, withCallerGitConfig } from "../../store/projects/git-config.ts";
import { INDEX_JOB } from "./queue.ts";

const GIVE_WAY_MS = 50;

/**
 * Runs `index` as a process of its own, so that a long-lived caller stays small and goes on answering.
 * Says whether it ended within `limitMs`. If not, what it had done by then is kept.
 */
export async function indexInSubprocess(settings: Settings, root: string, limitMs?: number): Promise<boolean> {
  const signal = limitMs ? AbortSignal.timeout(limitMs) : undefined;
  const child = Bun.spawn([...selfCommand(), "index", "--project", root], {
    cwd: "/",
    env: withCallerGitConfig(childEnvironment(settings)),
    stdio: ["ignore", "ignore", "pipe"],
    signal,
  });
  const [messages, status] = await Promise.all([child.stderr.text(), child.exited]);
  if (status === 0 || signal?.aborted) return status === 0;
  const cause = /^moorline: (.*)/m.exec(messages)?.[1] ?? `it stopped with status ${status}.`;
  throw new UserError(`${root} could not be indexed: ${cause}`);
}

export const CODE_JOBS: Record<string, JobHandler> = {
  async [INDEX_JOB]({ target: root, payload }, { settings, giveWay }) {
    if (!existsSync(root)) return;
    const indexing = underGitConfig(JSON.parse(payload ?? "{}"), () => indexInSubprocess(settings, root));
    // `giveWay` lets the worker run other jobs, such as reading a transcript, while the subprocess indexes.
    while (!(await Promise.race([indexing, Bun.sleep(GIVE_WAY_MS)]))) await giveWay();
  },
};
