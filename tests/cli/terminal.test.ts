import { expect, test } from "bun:test";
import { join } from "node:path";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { onTerminal } from "../support/terminal.ts";

const DOWN = "\x1b[B";
const ENTER = "\r";
const ESCAPE = "\x1b";

test("a bare moorline serves MCP on pipes", async () => {
  const stdin = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const { stdout } = await (await sandbox()).run([], { stdin });
  expect(JSON.parse(stdout).result.tools.map(({ name }) => name)).toContain("remember");
});

test("on a terminal it is a menu, which searches and changes settings", async () => {
  const box = await sandbox();
  await box.json(["remember", "--force is banned on main"]);
  using searching = onTerminal(box, [EXECUTABLE]);
  await searching.press("", "Doctor");
  await searching.press(DOWN.repeat(2) + ENTER, "Search for");
  await searching.press(`--force${ENTER}`, "is banned on main");
  expect(await searching.exited).toBe(0);

  using setting = onTerminal(box, [EXECUTABLE]);
  await setting.press("", "Doctor");
  await setting.press("\x1b[A".repeat(3) + ENTER, 'mode = "trusted"');
  await setting.press(ENTER, "one of trusted");
  await setting.press(`x${ENTER}`, "Give one of");
  await setting.press(`\x7fread-only${ENTER}`, 'mode is "read-only"');
  expect((await box.json(["status"])).mode).toBe("read-only");

  using leaving = onTerminal(box, [EXECUTABLE]);
  await leaving.press("", "Doctor");
  await leaving.press(ESCAPE, "shows the commands");
  expect(await leaving.exited).toBe(0);
});

const SHELLS = {
  bash: (script: string) => [["bash", "--norc", "-i"], `source ${script}`],
  zsh: (script: string) => [["zsh", "-f", "-i"], `autoload compinit; compinit -u -D; source ${script}`],
  // Newer versions wait for a terminal's answers to their queries.
  fish: (script: string) => [["env", "fish_features=no-query-term", "fish", "--no-config", "-i"], `source ${script}`],
};

for (const [shell, start] of Object.entries(SHELLS)) {
  test.skipIf(!Bun.which(shell))(`${shell} completes commands, flags, values and files`, async () => {
    const box = await sandbox();
    const script = join(box.root, "completions");
    const out = join(box.root, "typed");
    await Bun.write(script, (await box.run(["completions", shell])).stdout);
    await Bun.write(join(box.cwd, "zebra.jsonl"), "");
    // It stands in for the executable, and writes down the line as the shell completed it.
    await Bun.write(join(box.root, "bin/moorline"), `#!/bin/sh\necho "$@" >> ${out}; echo ran`);
    Bun.spawnSync(["chmod", "+x", join(box.root, "bin/moorline")]);
    box.env.PATH += `:${join(box.root, "bin")}`;
    const [command, load] = start(script) as [string[], string];
    using terminal = onTerminal(box, command);
    await terminal.press(`${load}; echo load''ed\n`, "loaded");
    const lines = ["repo\t--all-p\t", "config se\tbrief_t\t", "task x --outc\tmer\t", "import zeb\t", "sessions sho\t"];
    for (const line of lines) await terminal.press(`moorline ${line}\n`, "ran\r\n");
    expect((await Bun.file(out).text()).trim().split("\n")).toEqual([
      ...["report --all-projects", "config set brief_tokens", "task x --outcome merged"],
      ...["import zebra.jsonl", "sessions show"],
    ]);
  });
}
