import { z } from "zod";
import { existingFolder } from "../../../agents/files.ts";
import type { Program } from "../../../agents/profile.ts";
import {
  type Client,
  executableOf,
  loadClient,
  SERVED_AGENTS,
  type ServedAgent,
} from "../../../agents/setup/choose.ts";
import { hasError, registerClients } from "../../../agents/setup/result.ts";
import { UserError } from "../../../base/errors.ts";
import { keepNpmCopy, lastingCommand } from "../../../base/npm-copy.ts";
import { loadSettings, type Settings } from "../../../base/settings.ts";
import { queueIndex } from "../../../knowledge/code/queue.ts";
import { disablingTable } from "../../../knowledge/sessions/disabled-projects.ts";
import { openStore } from "../../../store/db/store.ts";
import { WorkerUnavailable, workerClient } from "../../../store/ipc/client.ts";
import type { ControlCalls } from "../../../store/ipc/protocol.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { settingsAt } from "../../../store/projects/homes.ts";
import { findProject } from "../../../store/projects/identify.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import { become } from "../become.ts";
import { type Command, defineCommand } from "../command.ts";
import { printResults } from "./setup-report.ts";

const WORKER_START_MS = 1000;

const input = z.object({
  dir: z.string().default(".").describe("The folder to start in."),
  prompt: z.string().optional().describe("The first prompt."),
  mcp_setup: z.boolean().default(true).describe("Register first. --no-mcp-setup leaves the agent's files alone."),
});

export const LAUNCHERS = SERVED_AGENTS.flatMap((agent) =>
  agent.program?.hasLauncher ? launcher(agent, agent.program) : [],
);

function launcher(agent: ServedAgent, { command, npmPackage, start }: Program): Command<typeof input> {
  const { name, title } = agent;
  return defineCommand({
    name,
    description: `Start ${title} with Moorline registered and warm. Arguments after -- go to ${command}.`,
    examples: [name, `${name} ~/code/api "Pick up where we stopped"`, `${name} -- --help`],
    input,
    positionals: ["dir", "prompt"],
    passesThrough: true,

    async run({ dir, prompt, mcp_setup }, { rest }) {
      const settings = loadSettings();
      const folder = existingFolder(dir, `The folder comes before the prompt: moorline ${name} . "PROMPT"`);
      const executable = executableOf(agent, process.env);
      if (!executable) {
        throw new UserError(`${command} is not on PATH. Install ${title} with \`npm install -g ${npmPackage}\`.`);
      }
      if (mcp_setup) register(await loadClient(agent), settings);
      await warm(folder, settingsAt(folder));

      become(folder, executable, [...rest, ...(prompt ? start(prompt) : [])]);
    },
  });
}

/**
 * Starts the worker and warms it up. An agent may fire its first hook only with the first prompt, which would be too
 * late for that prompt to be searched by meaning.
 */
async function warm(folder: string, settings: Settings): Promise<void> {
  using store = openStore(settings.home, "read");
  if (settings.disable || disablingTable(settings, store, folder) !== undefined) return;
  if (store.writable) queueIndex(store, settings, folder, { automatic: true });
  const project = findProject(store, locateCheckout(folder))?.seq ?? GLOBAL;
  const worker = workerClient<ControlCalls>(settings, WORKER_START_MS);
  await worker.warm({ project }).catch((error: unknown) => {
    if (!(error instanceof WorkerUnavailable)) throw error;
  });
}

function register(client: Client, settings: Settings): void {
  keepNpmCopy();
  const registration = { settings, env: process.env, program: lastingCommand(), cwd: process.cwd() };
  const results = registerClients([client], registration, "apply");
  if (hasError(results)) throw new UserError(`${results[0]?.error} To start regardless, pass --no-mcp-setup.`);
  const changed = results.filter((result) => result.changes.length > 0);
  printResults(changed, { changed: "registered", unchanged: "up to date" });
}
