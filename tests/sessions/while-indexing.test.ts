import { expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { agent, said, settle } from "../hooks/agent.ts";
import { eventually, sandbox } from "../support/sandbox.ts";

test("a transcript is read while the tree is still being indexed", async () => {
  const user = await sandbox();
  user.commit({ "tax.ts": "export const rate = 1;\n" });
  await settle(user);
  await user.run(["worker", "--stop"]);
  // A git that lists the tree only once its file is removed.
  const held = join(user.root, "held");
  const hold = `case "$*" in *--others*) touch '${held}'; while [ -e '${held}' ]; do sleep 0.05; done;; esac`;
  writeFileSync(join(user.root, "git"), `#!/bin/sh\n${hold}\nexec ${Bun.which("git")} "$@"\n`, { mode: 0o755 });
  const claude = agent(user, "claude");
  claude.env.PATH = `${user.root}:${user.env.PATH}`;
  await claude.start();
  await eventually(() => existsSync(held));
  try {
    await claude.prompt("Invoices round half up.");
    await claude.fire("SessionEnd");
    await eventually(() => said(user).length > 0);
  } finally {
    rmSync(held);
  }
  await settle(user);
  expect(await user.found("rate", ["--in", "code"])).toHaveLength(1);
});
