import { z } from "zod";
import { oneLine } from "../../base/text.ts";
import type { GitHookResult } from "../../knowledge/code/git-hooks.ts";
import { refuseHome } from "../../knowledge/code/queue.ts";
import { defineOperation } from "../operation.ts";
import { requireCheckout } from "./index-tree.ts";

function renderHooks(hooks: GitHookResult[]): string {
  const lines = hooks.map(
    ({ path, state, reason }) => `${state.padEnd(10)}${oneLine(path)}${reason ? `: ${reason}` : ""}`,
  );
  return lines.join("\n");
}

const isLeft = ({ state }: GitHookResult): boolean => state === "left";

export const installGitHooks = defineOperation({
  name: "git-hooks install",
  description: "Have git refresh the index after each commit, merge and checkout. Existing hooks keep working.",
  examples: ["git-hooks install"],
  access: "write",
  input: z.object({}),
  async run(_input, context) {
    const { hookLine, hooksFolder, installHooks } = await import("../../knowledge/code/git-hooks.ts");
    const { recordHooksFolder } = await import("../../knowledge/code/installed-git-hooks.ts");
    const { keepNpmCopy, lastingCommand } = await import("../../base/npm-copy.ts");
    const checkout = requireCheckout(context);
    refuseHome(checkout);
    const folder = hooksFolder(checkout);
    keepNpmCopy();
    const line = hookLine(lastingCommand(), context.settings.mainHome);
    recordHooksFolder(context.settings.home, folder);
    const shared = !folder.startsWith(`${checkout.git?.commonDir}/`);
    return { folder, shared, line, hooks: installHooks(folder, line) };
  },
  render: ({ hooks }) => renderHooks(hooks),
  notices: ({ folder, shared, line, hooks }) => [
    ...(shared ? [`core.hooksPath is ${folder}. Whichever repositories use it will be indexed.`] : []),
    ...(hooks.some(isLeft) ? [`Have each hook that was left as it is run this:\n${line}`] : []),
  ],
  failed: ({ hooks }) => hooks.some(isLeft),
});

export const removeGitHooks = defineOperation({
  name: "git-hooks remove",
  description: "Take out what `git-hooks install` added.",
  examples: ["git-hooks remove"],
  access: "write",
  input: z.object({}),
  async run(_input, context) {
    const { hooksFolder, removeHooks } = await import("../../knowledge/code/git-hooks.ts");
    return { hooks: removeHooks(hooksFolder(requireCheckout(context))) };
  },
  render: ({ hooks }) => renderHooks(hooks),
});
