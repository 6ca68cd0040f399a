import { z } from "zod";
import type { Change } from "../../../agents/files.ts";
import { loadClients, namedAgents, SERVED_AGENTS } from "../../../agents/setup/choose.ts";
import { type Effect, hasError, type SetupResult, unregisterClients } from "../../../agents/setup/result.ts";
import { allHomes, loadHomes } from "../../../base/settings.ts";
import { gitHookRemovals } from "../../../knowledge/code/installed-git-hooks.ts";
import { defineCommand } from "../command.ts";
import { messages, print } from "../terminal.ts";
import { changeGitHooks } from "./setup-git-hooks.ts";
import { changeAsJson, printDiffs, printResults, resultsAsJson, userAgrees } from "./setup-report.ts";

export const command = defineCommand({
  name: "uninstall",
  description: "Take out what setup added to your agents, and the git hooks. Your memories stay.",
  examples: ["uninstall", "uninstall --client cursor --yes", "uninstall --dry-run"],
  input: z.object({
    client: z.array(z.string()).optional().describe("Only these clients, and no git hook. By default, all."),
    yes: z.boolean().default(false).describe("Do not ask before editing the clients' files."),
    dry_run: z.boolean().default(false).describe("Show the edits as a diff, and change nothing."),
  }),

  async run({ client, yes, dry_run }, { json }) {
    const homes = loadHomes();
    const clients = await loadClients(client?.length ? namedAgents(client) : SERVED_AGENTS);
    const unregister = (effect: Effect): SetupResult[] =>
      unregisterClients(clients, homes.mainHome, process.env, effect).filter(
        ({ changes, notices, error }) => changes.length > 0 || notices.length > 0 || error,
      );
    const findGitHooks = (): Change[] => (client?.length ? [] : gitHookRemovals(homes, process.cwd()));
    if (!yes && !dry_run && !(await userAgrees(unregister("preview"), findGitHooks()))) return 1;

    const effect = dry_run ? "preview" : "apply";
    const results = unregister(effect);
    const gitHooks = findGitHooks();
    const changed = dry_run ? "`moorline uninstall` would change" : "Moorline was taken out";
    printResults(results, { changed, unchanged: "nothing to take out" });
    const areGitHooksOut = changeGitHooks(gitHooks, effect, changed);
    if (results.length + gitHooks.length === 0) messages.info("There was nothing of Moorline's to take out.");
    if (!dry_run) messages.info(`Your memories stay in ${allHomes(homes).join(" and ")}.`);
    if (json) {
      const git_hooks = gitHooks.map((change) => changeAsJson(change, dry_run));
      await print(JSON.stringify({ home: homes.mainHome, clients: resultsAsJson(results, dry_run), git_hooks }));
    } else if (dry_run) printDiffs([...results.flatMap((result) => result.changes), ...gitHooks]);
    return hasError(results) || !areGitHooksOut ? 1 : 0;
  },
});
