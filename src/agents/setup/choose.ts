import { existsSync } from "node:fs";
import { UsageError } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import type { Agent, AgentSetup } from "../profile.ts";
import { AGENTS, agentNamed } from "../registry.ts";
import { receiptPath } from "./receipt.ts";

/** An agent with all that `setup`, `uninstall` and `doctor` need of it. */
export type Client = Agent & AgentSetup;

export const CLIENT_NAMES = AGENTS.map(({ name }) => name).join(", ");

export async function loadClient(agent: Agent): Promise<Client> {
  return { ...agent, ...(await agent.loadSetup?.()) };
}

export function loadClients(agents: Agent[]): Promise<Client[]> {
  return Promise.all(agents.map(loadClient));
}

export function executableOf({ program }: Agent, env: Environment): string | null {
  return program ? Bun.which(program.command, { PATH: env.PATH ?? "" }) : null;
}

/** Each of `given` may be a comma-separated list. `none` chooses no agent. */
export function namedAgents(given: string[]): Agent[] {
  const names = new Set(given.flatMap((list) => list.split(",")).map((name) => name.trim()));
  if (names.delete("none") && names.size > 0) throw new UsageError("--client none cannot go with other clients.");
  return [...names].map((name) => {
    const agent = agentNamed(name);
    if (!agent) throw new UsageError(`There is no client "${name}". Choose from ${CLIENT_NAMES} or none.`);
    return agent;
  });
}

/** The agents found on this machine, and any that `setup` was asked for before. */
export function defaultAgents(home: string, env: Environment): Agent[] {
  return AGENTS.filter((agent) => isInstalled(agent, env) || existsSync(receiptPath(home, agent.name)));
}

function isInstalled(agent: Agent, env: Environment): boolean {
  if (!agent.folder) return false;
  return existsSync(agent.folder(env)) || existsSync(agent.server.file(env)) || executableOf(agent, env) !== null;
}
