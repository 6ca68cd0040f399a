import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { machine } from "../clients/machine.ts";
import { testModels } from "../support/models.ts";
import { tempFolder } from "../support/temp.ts";

const ROOT = join(import.meta.dir, "../..");
const SOURCES = ["install.sh", "package.json", "bun.lock", "bunfig.toml", "tsconfig.json", "src", "assets", "scripts"];

test("install.sh builds a clone, installs it, sets it up and recalls a note", async () => {
  const clone = tempFolder("a clone");
  for (const path of SOURCES) cpSync(join(ROOT, path), join(clone, path), { recursive: true });
  const user = machine({ ".codex/config.toml": "", ".local/bin/moorline": "an older release" });
  const env = {
    HOME: user.home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    // The packages are there from this checkout's own install, so nothing is downloaded.
    BUN_INSTALL_CACHE_DIR: Bun.spawnSync([process.execPath, "pm", "cache"], { cwd: ROOT }).stdout.toString().trim(),
  };

  const command = [join(clone, "install.sh"), "--client", "codex", "--model-from", await testModels()];
  const install = Bun.spawn(command, { cwd: user.project, env, stderr: "pipe" });
  const messages = await install.stderr.text();
  expect(messages).toEndWith("recalled it by keyword and by meaning.\n");
  expect(await install.exited).toBe(0);

  const bin = join(user.home, ".local/bin");
  expect(messages).toContain(`export PATH="${bin}:$PATH"`);
  expect(readdirSync(bin)).toEqual(["moorline"]);
  expect(user.parsed(".codex/config.toml").mcp_servers.moorline.command).toBe(join(bin, "moorline"));
  expect(existsSync(join(user.home, ".moorline/memory.sqlite3"))).toBe(true);
}, 300_000);
