// Which agent, and which of its conversations, a command or a tool call comes from.
import type { Environment } from "../base/settings.ts";
import type { Agent } from "./profile.ts";
import { AGENTS } from "./registry.ts";

/**
 * The conversation whose agent started this shell, or undefined in a person's own terminal. An agent started by another
 * inherits that one's variable too; the agent listed later in the registry then wins.
 */
export function conversationOfShell(env: Environment = process.env): string | undefined {
  return AGENTS.map(({ shellVariable }) => shellVariable && env[shellVariable]).findLast(Boolean);
}

export function isAgentsShell(env: Environment = process.env): boolean {
  return Boolean(conversationOfShell(env)) || AGENTS.some(({ shellMark }) => shellMark && env[shellMark]);
}

/** `meta` is the `_meta` of an MCP call. It is newer than the server's environment, so it goes first. */
export function conversationOfCall(meta: Record<string, unknown> = {}): string | undefined {
  const inCall = AGENTS.map(({ server }) => server?.conversationKey && meta[server.conversationKey]);
  const atStart = AGENTS.map(({ server }) => server?.conversationVariable && process.env[server.conversationVariable]);
  return [...inCall, ...atStart].find((id) => typeof id === "string");
}

export function agentOfAuthor(author: string): Agent | undefined {
  return AGENTS.find(({ server }) => server?.author === author);
}
