import { expect, test } from "bun:test";
import { join } from "node:path";
import { ConfigFile } from "../../src/agents/config/config-file.ts";
import { hookCommand } from "../../src/agents/setup/hooks.ts";
import { VERSION } from "../../src/base/self.ts";
import { tempFolder } from "../support/temp.ts";
import { clientNamed } from "./machine.ts";

const read = (path: string) => Bun.file(join(import.meta.dir, "../../assets/plugin", path)).json();

test.each(["claude", "codex"] as const)("the %s plugin has this version, and the hooks of setup", async (agent) => {
  const manifest = await read(`.${agent}-plugin/plugin.json`);
  const config = new ConfigFile(join(tempFolder(), "hooks.json"));
  const { hooks } = clientNamed(agent);
  hooks.layout.install(config, hookCommand(hooks, ["moorline", "hook", "--client", agent, "--plugin"]));
  expect(manifest.version).toBe(VERSION);
  expect(await read(manifest.hooks)).toEqual(config.get([]));
});
