// Hooks import this file, so it stays free of dependencies.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../base/settings.ts";

/** The clients that have hooks, skills and a launcher, beyond an MCP server. */
export type AgentName = "claude" | "codex";

export function userHome(env: Environment): string {
  return env.HOME || homedir();
}

export function agentFolder(agent: AgentName, env: Environment): string {
  const moved = agent === "claude" ? env.CLAUDE_CONFIG_DIR : env.CODEX_HOME;
  return moved ? resolve(moved) : join(userHome(env), `.${agent}`);
}

export function userHooksFile(agent: AgentName, env: Environment): string {
  return join(agentFolder(agent, env), agent === "claude" ? "settings.json" : "hooks.json");
}

/** Our command holds paths of this machine, so for Claude Code it goes into the settings that are not shared. */
export function projectHooksFile(agent: AgentName, project: string): string {
  return join(project, `.${agent}`, agent === "claude" ? "settings.local.json" : "hooks.json");
}

export function xdgConfigFolder(env: Environment): string {
  return env.XDG_CONFIG_HOME || join(userHome(env), ".config");
}

export function desktopAppFolder(env: Environment): string {
  return process.platform === "darwin" ? join(userHome(env), "Library", "Application Support") : xdgConfigFolder(env);
}
