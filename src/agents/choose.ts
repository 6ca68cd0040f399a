import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import type { Environment } from "../base/settings.ts";
import { agentFolder } from "./locations.ts";
import { receiptPath } from "./receipt.ts";
import { type Agent, CLIENTS, type Client } from "./table.ts";

export const CLIENT_NAMES = CLIENTS.map((client) => client.name).join(", ");

export function executableOf(agent: Agent, env: Environment): string | null {
  return Bun.which(agent.name, { PATH: env.PATH ?? "" });
}

/** Each of `given` may be a comma-separated list. `none` chooses no client. */
export function namedClients(given: string[]): Client[] {
  const names = new Set(given.flatMap((list) => list.split(",")).map((name) => name.trim()));
  if (names.delete("none") && names.size > 0) throw new UsageError("--client none cannot go with other clients.");
  return [...names].map((name) => {
    const client = CLIENTS.find((candidate) => candidate.name === name);
    if (!client) throw new UsageError(`There is no client "${name}". Choose from ${CLIENT_NAMES} or none.`);
    return client;
  });
}

/** The agents on this machine, and any client that `setup` was asked for before. */
export function defaultClients(home: string, env: Environment): Client[] {
  return CLIENTS.filter((client) => isInstalled(client, env) || existsSync(receiptPath(home, client.name)));
}

function isInstalled({ agent, serverFile }: Client, env: Environment): boolean {
  if (!agent) return false;
  return existsSync(agentFolder(agent.name, env)) || existsSync(serverFile(env)) || executableOf(agent, env) !== null;
}
