import { existsSync, readdirSync, realpathSync } from "node:fs";
import { UsageError } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import type { Agent, AgentSetup } from "../profile.ts";
import { type AgentWith, agentsWith } from "../registry.ts";
import { receiptPath } from "./receipt.ts";

/** An agent with all that `setup`, `uninstall` and `doctor` need of it. */
export type Client = ServedAgent & AgentSetup;

export type ServedAgent = AgentWith<"server">;

/** The agents that `setup` can register. */
export const SERVED_AGENTS = agentsWith("server");

export const CLIENT_NAMES = SERVED_AGENTS.map(({ name }) => name).join(", ");

export async function loadClient(agent: ServedAgent): Promise<Client> {
  return { ...agent, ...(await agent.loadSetup?.()) };
}

export function loadClients(agents: ServedAgent[]): Promise<Client[]> {
  return Promise.all(agents.map(loadClient));
}

export function executableOf({ program }: Agent, env: Environment): string | null {
  return program ? Bun.which(program.command, { PATH: env.PATH ?? "" }) : null;
}

/** Each of `given` may be a comma-separated list. `none` chooses no agent. */
export function namedAgents(given: string[]): ServedAgent[] {
  const names = new Set(given.flatMap((list) => list.split(",")).map((name) => name.trim()));
  if (names.delete("none") && names.size > 0) throw new UsageError("--client none cannot go with other clients.");
  const agents = [...names].map((name) => {
    const agent = SERVED_AGENTS.find((each) => each.name === name || each.formerName === name);
    if (!agent) throw new UsageError(`There is no client "${name}". Choose from ${CLIENT_NAMES} or none.`);
    return agent;
  });
  return [...new Set(agents)];
}

/** The agents found on this machine, and any that `setup` was asked for before. */
export function defaultAgents(home: string, env: Environment): ServedAgent[] {
  return SERVED_AGENTS.filter((agent) => isInstalled(agent, env) || existsSync(receiptPath(home, agent.name)));
}

export function isInstalled(agent: Agent, env: Environment): boolean {
  const { folder, server, program } = agent;
  if (!folder) return false;
  if (isInUse(folder(env)) || (server && existsSync(server.file(env)))) return true;
  const executable = executableOf(agent, env);
  return executable !== null && (!program?.hasNamesakes || realpathSync(executable).includes(`/${program.npmPackage}`));
}

/** A folder with nothing but hooks may have been made for another agent, which reads them too. */
function isInUse(folder: string): boolean {
  return existsSync(folder) && !(existsSync(`${folder}/hooks`) && readdirSync(folder).length === 1);
}
