import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { machine } from "../agents/machine.ts";
import { testModels } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { ROOT } from "./user.ts";

const SOURCES = [
  ..."install.sh package.json bun.lock bunfig.toml tsconfig.json src assets scripts docs".split(" "),
  ...new Bun.Glob("*.md").scanSync(ROOT),
];

function copyOfSources() {
  const clone = tempFolder("a clone");
  for (const path of SOURCES) cpSync(join(ROOT, path), join(clone, path), { recursive: true });
  return clone;
}

const BUILDING = {
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  // The packages are there from this checkout's own install, so nothing is downloaded.
  BUN_INSTALL_CACHE_DIR: Bun.spawnSync([process.execPath, "pm", "cache"], { cwd: ROOT }).stdout.toString().trim(),
};

test("install.sh builds a clone, installs it, sets it up and recalls a note", async () => {
  const user = machine({ ".codex/config.toml": "", ".local/bin/moorline": "an older release" });
  const command = [join(copyOfSources(), "install.sh"), "--client", "codex", "--model-from", await testModels()];
  const install = Bun.spawn(command, { cwd: user.project, env: { HOME: user.home, ...BUILDING }, stderr: "pipe" });
  const messages = await install.stderr.text();
  expect(messages).toEndWith("recalled it by keyword and by meaning.\n");
  expect(await install.exited).toBe(0);

  const bin = join(user.home, ".local/bin");
  expect(messages).toContain(`export PATH="${bin}:$PATH"`);
  expect(readdirSync(bin)).toEqual(["moorline"]);
  expect(user.parsed(".codex/config.toml").mcp_servers.moorline.command).toBe(join(bin, "moorline"));
  expect(existsSync(join(user.home, ".moorline/memory.sqlite3"))).toBe(true);
}, 300_000);

test("piped outside any checkout, it builds the repository at a git URL and keeps no clone", async () => {
  const box = await sandbox();
  const TMPDIR = tempFolder();
  const MOORLINE_GIT_URL = Bun.pathToFileURL(box.commit({}, copyOfSources())).href;
  const install = Bun.spawn(["sh", "-s", "--", "--client", "none", "--no-model"], {
    cwd: box.cwd,
    env: { ...box.env, ...BUILDING, TMPDIR, MOORLINE_GIT_URL, MOORLINE_BIN: "tools" },
    stdin: Bun.file(join(ROOT, "install.sh")),
    stderr: "pipe",
  });
  expect(await install.stderr.text()).toContain("Self-test passed");
  expect(await install.exited).toBe(0);
  expect([readdirSync(join(box.cwd, "tools")), readdirSync(TMPDIR)]).toEqual([["moorline"], []]);
}, 300_000);
