// What the `hook` command is given: its flags, and an agent's payload on stdin.
import type { HookEvent } from "../../agents/hooks/events.ts";
import { type AgentWith, agentsWith } from "../../agents/registry.ts";
import { parseRecord } from "../../agents/transcripts/json.ts";
import { UsageError } from "../../base/errors.ts";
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

export function agentOf({ client, stray }: Flags): AgentWith<"wire"> {
  const agents = agentsWith("wire");
  const agent = agents.find(({ name }) => name === client);
  if (agent && stray === undefined) return agent;
  const names = agents.map(({ name }) => name);
  const cause = stray === undefined ? `--client must be ${listed(names, "or")}` : `${stray} is not one of its flags`;
  throw new UsageError(`The hook command is wrong: ${cause}. Run \`moorline setup\` to write it again.`);
}

/**
 * Returns undefined for an event that Moorline ignores. The errors never quote the payload, which may hold a prompt.
 */
export function parseEvent({ name, wire }: AgentWith<"wire">, stdin: string): HookEvent | undefined {
  const payload = parseRecord(stdin.trim());
  if (!payload) throw new UsageError(stdin.trim() ? "Its input was not a JSON object." : "Its input was empty.");
  const event = wire.parse(payload);
  return event && { ...event, client: name };
}
