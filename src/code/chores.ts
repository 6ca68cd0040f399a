import { existsSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import { selfCommand } from "../base/self.ts";
import type { Chore } from "../store/jobs.ts";
import { INDEX_JOB } from "./queue.ts";

/**
 * Runs `index` as a process of its own, so that a long-lived caller stays small and goes on answering.
 * Says whether it ended within `waitMs`; if not, it carries on alone.
 */
export async function indexApart(root: string, waitMs?: number): Promise<boolean> {
  const child = Bun.spawn([...selfCommand(), "index", "--project", root], {
    cwd: "/",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const late = Promise.withResolvers<undefined>();
  using _timer = waitMs ? setTimeout(late.resolve, waitMs) : undefined;
  const status = await Promise.race([child.exited, late.promise]);
  if (status === undefined) child.unref();
  if (!status) return status === 0;
  const messages = await child.stderr.text();
  const cause = /^moorline: (.*)/m.exec(messages)?.[1] ?? `it stopped with status ${status}.`;
  throw new UserError(`${root} could not be indexed: ${cause}`);
}

export const CODE_CHORES: Record<string, Chore> = {
  async [INDEX_JOB]({ target: root }) {
    if (existsSync(root)) await indexApart(root);
  },
};
