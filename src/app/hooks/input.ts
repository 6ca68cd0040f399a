// What the `hook` command is given: its flags, and an agent's payload on stdin.
import { type AgentWith, agentsWith } from "../../agents/registry.ts";
import { parseRecord } from "../../agents/transcripts/json.ts";
import { UsageError } from "../../base/errors.ts";
import type { Environment } from "../../base/settings.ts";
import { listed } from "../../base/text.ts";

export interface Flags {
  client?: string;
  home?: string;
  models?: string;
  plugin?: boolean;
  /** The first argument that was not recognised. */
  stray?: string;
}

/** Parsed by hand, since loading `node:util` for `parseArgs` would cost every prompt a millisecond or two. */
export function parseFlags(args: string[]): Flags {
  const flags: Flags = {};
  for (let index = 0; index < args.length; index++) {
    const [, name, value] = /^--(client|home|models)(?:=(.*))?$/s.exec(args[index] ?? "") ?? [];
    if (name) flags[name as "client" | "home" | "models"] = value ?? args[++index];
    else if (args[index] === "--plugin") flags.plugin = true;
    else flags.stray ??= args[index];
  }
  return flags;
}

export function agentOf({ client, stray }: Flags): AgentWith<"loadWire"> {
  const agents = agentsWith("loadWire");
  const agent = agents.find(({ name }) => name === client);
  if (agent && stray === undefined) return agent;
  const names = agents.map(({ name }) => name);
  const cause = stray === undefined ? `--client must be ${listed(names, "or")}` : `${stray} is not one of its flags`;
  throw new UsageError(`The hook command is wrong: ${cause}. Run \`moorline setup\` to write it again.`);
}

/** The errors never quote the payload, which may hold a prompt. */
export function parsePayload(stdin: string): Record<string, unknown> {
  const payload = parseRecord(stdin.trim());
  if (!payload) throw new UsageError(stdin.trim() ? "Its input was not a JSON object." : "Its input was empty.");
  return payload;
}

/** The agent that sent the payload. It is not `named` if another agent ran a hook that was installed for that one. */
export function callerOf(
  named: AgentWith<"loadWire">,
  payload: Record<string, unknown>,
  env: Environment,
): AgentWith<"loadWire"> {
  const claimant = agentsWith("loadWire").find(
    ({ borrowedHooks: borrowed }) =>
      borrowed?.from.some(({ name }) => name === named.name) && borrowed.claims(payload, env),
  );
  return claimant ?? named;
}
