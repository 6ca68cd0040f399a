import { aider } from "./aider/profile.ts";
import { claude } from "./claude/profile.ts";
import { claudeDesktop } from "./claude-desktop/profile.ts";
import { cline } from "./cline/profile.ts";
import { codex } from "./codex/profile.ts";
import { copilot } from "./copilot/profile.ts";
import { cursor } from "./cursor/profile.ts";
import { gemini } from "./gemini/profile.ts";
import { opencode } from "./opencode/profile.ts";
import { pi } from "./pi/profile.ts";
import type { Agent } from "./profile.ts";
import { qwen } from "./qwen/profile.ts";
import { specstory } from "./specstory/profile.ts";
import { vscode } from "./vscode/profile.ts";
import { windsurf } from "./windsurf/profile.ts";
import { zed } from "./zed/profile.ts";

/** In the order in which they are shown. The first two are a collaboration's default lead and reviewer. */
export const AGENTS: [Agent, Agent, ...Agent[]] = [
  claude,
  codex,
  gemini,
  qwen,
  copilot,
  opencode,
  pi,
  cline,
  cursor,
  vscode,
  claudeDesktop,
  windsurf,
  zed,
  aider,
  specstory,
];

export type AgentWith<Part extends keyof Agent> = Agent & Required<Pick<Agent, Part>>;

export function agentsWith<Part extends keyof Agent>(part: Part): AgentWith<Part>[] {
  return AGENTS.filter((agent): agent is AgentWith<Part> => agent[part] !== undefined);
}

/** The names of the agents whose conversations are recorded, as `--from` takes them. */
export const RECORDED_AGENTS = agentsWith("history").map(({ name }) => name);

/** Undefined for an unknown name, which a store written by a later version can contain. */
export function agentNamed(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function titleOf(name: string): string {
  return agentNamed(name)?.title ?? name;
}
