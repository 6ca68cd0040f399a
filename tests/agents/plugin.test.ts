import { expect, test } from "bun:test";
import { join } from "node:path";
import { hookGroups } from "../../src/agents/hooks.ts";
import { CLEARING_PREFIX } from "../../src/base/runtime-variables.ts";
import { VERSION } from "../../src/base/self.ts";

const read = (path: string) => Bun.file(join(import.meta.dir, "../../assets/plugin", path)).json();

test.each(["claude", "codex"] as const)("the %s plugin has this version, and the hooks of setup", async (agent) => {
  const manifest = await read(`.${agent}-plugin/plugin.json`);
  const groups = hookGroups(agent, `${CLEARING_PREFIX} moorline hook --client ${agent} --plugin`);
  expect(manifest.version).toBe(VERSION);
  expect(await read(manifest.hooks)).toEqual({
    hooks: Object.fromEntries(groups.map(([event, group]) => [event, [group]])),
  });
});
