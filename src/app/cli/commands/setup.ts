import { resolve } from "node:path";
import { z } from "zod";
import { AGENTS } from "../../../agents/registry.ts";
import { CLIENT_NAMES, defaultAgents, loadClients, namedAgents } from "../../../agents/setup/choose.ts";
import { HOOK_SCOPES } from "../../../agents/setup/receipt.ts";
import type { Registration } from "../../../agents/setup/register.ts";
import { hasError, registerClients } from "../../../agents/setup/result.ts";
import { UsageError } from "../../../base/errors.ts";
import { keepNpmCopy, lastingCommand, NPM_COPY } from "../../../base/npm-copy.ts";
import { IS_IN_NPM_PACKAGE } from "../../../base/self.ts";
import { loadSettings } from "../../../base/settings.ts";
import { gitHookUpgrades } from "../../../knowledge/code/installed-git-hooks.ts";
import { findModel, findReranker } from "../../../models/embed/models.ts";
import { openStore, storePath } from "../../../store/db/store.ts";
import { defineCommand } from "../command.ts";
import { messages, print } from "../terminal.ts";
import { changeGitHooks } from "./setup-git-hooks.ts";
import { fetchModel, type ModelFetchResult } from "./setup-model.ts";
import { printDiffs, printResults, resultsAsJson, userAgrees } from "./setup-report.ts";

export const command = defineCommand({
  name: "setup",
  description:
    "Connect your agents, and learn from their history. It also creates the store and fetches the model. Safe to run again.",
  examples: [
    "setup",
    "setup --dry-run",
    "setup --client cursor,vscode --yes",
    "setup --hooks project --no-builtin-memory",
    "setup --model-from /media/usb/models",
  ],
  input: z.object({
    client: z
      .array(z.string())
      .optional()
      .describe(`${CLIENT_NAMES} or none. By default, those found here and any set up before.`),
    yes: z.boolean().default(false).describe("Do not ask before editing the clients' files."),
    dry_run: z.boolean().default(false).describe("Show the edits as a diff, and change nothing."),
    check: z.boolean().default(false).describe("Change nothing, and exit 1 if a client's files need an edit."),
    hooks: z.enum(HOOK_SCOPES).optional().describe("Where hooks go: user at first, then as you last chose."),
    skill: z.boolean().optional().describe("Install the skill on when to save and recall. --no-skill leaves it out."),
    collab: z
      .boolean()
      .optional()
      .describe("Add the tools, command, skills and reviewer for two agents on one task. --no-collab takes them out."),
    builtin_memory: z
      .boolean()
      .optional()
      .describe("--no-builtin-memory turns the agent's own memory off; --builtin-memory puts it back."),
    model: z.boolean().default(true).describe("With --no-model, the model is not fetched and search runs on keywords."),
    model_from: z.string().optional().describe("Copy the model from this folder instead of downloading it."),
  }),

  async run(input, { settings, json }) {
    if (!input.model && input.model_from) throw new UsageError("Give either --no-model or --model-from, not both.");
    const { env } = process;
    // Clients are told of the main home alone, since that is where the routes are.
    const main = loadSettings();
    const clients = await loadClients(input.client?.length ? namedAgents(input.client) : defaultAgents(main.home, env));
    const model = findModel(settings.model);
    const reranker = findReranker(settings.reranker);
    const registration: Registration = {
      settings: main,
      env,
      program: lastingCommand(),
      cwd: process.cwd(),
      hooks: input.hooks,
      skill: input.skill,
      collab: input.collab,
      builtinMemory: input.builtin_memory,
    };
    if (clients.length === 0 && !input.client?.length) {
      const advice = "Run setup again once one is installed, or name a client in --client.";
      messages.info(`Found no agent on this machine. ${advice}`);
    }

    const gitHooks = gitHookUpgrades(main, process.cwd());
    if (input.dry_run || input.check) {
      const preview = registerClients(clients, registration, "preview");
      const changes = [...preview.flatMap((result) => result.changes), ...gitHooks];
      printResults(preview, { changed: "`moorline setup` would change", unchanged: "up to date" });
      changeGitHooks(gitHooks, "preview", "`moorline setup` would change");
      if (json)
        await print(JSON.stringify({ drift: changes.length > 0, clients: resultsAsJson(preview, input.dry_run) }));
      else if (input.dry_run) printDiffs(changes);
      return hasError(preview) || (input.check && changes.length > 0) ? 1 : 0;
    }
    if (!input.yes && !(await userAgrees(registerClients(clients, registration, "preview"), gitHooks))) return 1;

    openStore(settings.home, "write").close();
    keepNpmCopy();
    if (IS_IN_NPM_PACKAGE) messages.info(`Your agents run a copy that outlasts npm's folders: ${NPM_COPY}`);
    messages.info(`Store: ${storePath(settings.home)}`);
    const from = input.model_from && resolve(input.model_from);
    const fetched: ModelFetchResult = input.model
      ? await fetchModel("Model", model, settings, from)
      : { name: model.name, state: "skipped" };
    // Only `--rerank` needs the reranker, so failing to fetch it does not fail setup.
    const hasModel = fetched.state === "present" || fetched.state === "installed";
    const fetchedReranker = hasModel && reranker ? await fetchModel("Reranker", reranker, settings, from) : null;

    // Planned afresh: a running client may have rewritten its files during the prompt or the download.
    const results = registerClients(clients, registration, "apply");
    printResults(results, { changed: "registered; restart it to load Moorline", unchanged: "up to date" });
    const areGitHooksCurrent = changeGitHooks(gitHookUpgrades(main, process.cwd()), "apply", "brought up to date");
    // An agent may have left its history here and be gone, or have nothing but a history.
    const recorded = input.client?.length ? clients : AGENTS;
    await (await import("./setup-backfill.ts")).offerBackfill(recorded, settings, !input.yes && !json);
    await (await import("./setup-import.ts")).offerImport(settings, !input.yes && !json);
    const summary = await (await import("./setup-summary.ts")).summarise(settings);
    const installed = { home: settings.home, model: fetched, reranker: fetchedReranker, ...summary };
    if (json) await print(JSON.stringify({ ...installed, clients: resultsAsJson(results, false) }));
    return hasError(results) || !areGitHooksCurrent || fetched.state === "failed" ? 1 : 0;
  },
});
