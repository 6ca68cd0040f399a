import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../base/settings.ts";
import type { KeyPath } from "./config/dialect.ts";
import { type AgentName, agentFolder, desktopAppFolder, userHome, xdgConfigFolder } from "./locations.ts";

export const SERVER_NAME = "moorline";

export interface Client {
  name: string;
  title: string;
  /** The user-scope file that lists MCP servers, and the table in it that does. */
  serverFile(env: Environment): string;
  servers: KeyPath;
  /** The `type` that an entry must carry, if any. */
  type?: string;
  /** The entry has the whole argument list in `command`, and its variables in `environment`. */
  commandIsList?: true;
  agent?: Agent;
}

export interface Agent {
  name: AgentName;
  npmPackage: string;
  /** In the agent's folder. */
  settingsFile: string;
  /** The list of tools that run without asking. Codex goes by the tools' annotations instead. */
  allowList?: KeyPath;
  /** Settings that turn the agent's own memory off when false. */
  memorySwitches: KeyPath[];
  pluginSwitch: KeyPath;
}

export type AgentClient = Client & { agent: Agent };

export const CLAUDE: AgentClient = {
  name: "claude",
  title: "Claude Code",
  serverFile: (env) => join(env.CLAUDE_CONFIG_DIR ? agentFolder("claude", env) : userHome(env), ".claude.json"),
  servers: ["mcpServers"],
  type: "stdio",
  agent: {
    name: "claude",
    npmPackage: "@anthropic-ai/claude-code",
    settingsFile: "settings.json",
    allowList: ["permissions", "allow"],
    memorySwitches: [["autoMemoryEnabled"]],
    pluginSwitch: ["enabledPlugins", "moorline@moorline"],
  },
};

export const CODEX: AgentClient = {
  name: "codex",
  title: "Codex",
  serverFile: (env) => join(agentFolder("codex", env), "config.toml"),
  servers: ["mcp_servers"],
  agent: {
    name: "codex",
    npmPackage: "@openai/codex",
    settingsFile: "config.toml",
    memorySwitches: [
      ["features", "memories"],
      ["memories", "use_memories"],
      ["memories", "generate_memories"],
    ],
    pluginSwitch: ["plugins", "moorline@moorline", "enabled"],
  },
};

const OPENCODE = { serverFile: openCodeFile, type: "local", commandIsList: true } as const;

export const CLIENTS: Client[] = [
  CLAUDE,
  CODEX,
  {
    name: "cursor",
    title: "Cursor",
    serverFile: (env) => join(userHome(env), ".cursor", "mcp.json"),
    servers: ["mcpServers"],
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    serverFile: (env) => join(userHome(env), ".gemini", "settings.json"),
    servers: ["mcpServers"],
  },
  { name: "opencode", title: "OpenCode 1", servers: ["mcp"], ...OPENCODE },
  { name: "opencode2", title: "OpenCode 2", servers: ["mcp", "servers"], ...OPENCODE },
  {
    name: "vscode",
    title: "VS Code",
    serverFile: (env) => join(desktopAppFolder(env), "Code", "User", "mcp.json"),
    servers: ["servers"],
    type: "stdio",
  },
  {
    name: "claude-desktop",
    title: "Claude Desktop",
    serverFile: (env) => join(desktopAppFolder(env), "Claude", "claude_desktop_config.json"),
    servers: ["mcpServers"],
  },
];

export function settingsFileOf(agent: Agent, env: Environment): string {
  return join(agentFolder(agent.name, env), agent.settingsFile);
}

function openCodeFile(env: Environment): string {
  const plain = join(xdgConfigFolder(env), "opencode", "opencode.json");
  return existsSync(`${plain}c`) ? `${plain}c` : plain;
}
