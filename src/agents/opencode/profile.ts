import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { xdgConfigFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

export const opencode: Agent = {
  name: "opencode",
  title: "OpenCode 1",
  server: { file: configFile, table: ["mcp"], type: "local", commandIsList: true },
};

export const opencode2: Agent = {
  name: "opencode2",
  title: "OpenCode 2",
  server: { file: configFile, table: ["mcp", "servers"], type: "local", commandIsList: true },
};

function configFile(env: Environment): string {
  const plain = join(xdgConfigFolder(env), "opencode", "opencode.json");
  return existsSync(`${plain}c`) ? `${plain}c` : plain;
}
