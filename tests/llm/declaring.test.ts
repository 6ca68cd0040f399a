import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, existsSync, readFileSync } from "node:fs";
import { eventually, isRunning, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { fakeProvider } from "./servers.ts";

async function userWith(script: string) {
  const user = await sandbox();
  writeFiles(user.cwd, { "model.sh": `#!/bin/sh\n${script}\n` });
  chmodSync(`${user.cwd}/model.sh`, 0o755);
  await user.json(["remember", "We dropped redis."]);
  await user.run(["llm", "add", "mine", "--type", "command", "--", "./model.sh"]);
  await user.json(["llm", "use", "mine"]);
  return user;
}

test("a command given by a relative path is found, and the usual slips are named", async () => {
  const user = await userWith("echo It lost jobs.");
  expect((await user.json(["ask", "redis"])).answer).toBe("It lost jobs.");
  const refusal = async (args: string[], stdin?: string) => (await user.run(args, { stdin })).stderr;
  expect(await refusal(["ask", ""])).toContain("QUESTION is empty");
  expect(await refusal(["llm", "add", "other", "--type", "command", "--", "cat -n"])).toContain("separate words");
  for (const key of ["MY_KEY=abc\n", '"abc"'])
    expect(await refusal(["llm", "key", "mine"], key)).toContain("key alone");
  expect(await refusal(["llm", "key", "mine"], "\ufeffQUJD==\r\n")).toBe("");
  expect(readFileSync(`${user.home}/keys/mine`, "utf8")).toBe("QUJD==\n");
  appendFileSync(`${user.home}/config.toml`, "llm_retries = 0\n");
  expect(await refusal(["ask", "redis"])).toContain("llm_retries is a setting. Move it above");
});

test("a server is declared with its type and address, and chosen with a model", async () => {
  using fake = fakeProvider();
  const user = await sandbox();
  const add = (name: string, ...flags: string[]) => user.run(["llm", "add", name, "--url", fake.url, ...flags]);
  expect((await add("local")).stderr).toContain("with --type");
  expect((await add("none", "--type", fake.type)).stderr).toContain("another name");
  expect((await add("local", "--type", fake.type)).stdout).toContain(`at ${fake.url}.`);
  expect((await user.run(["llm", "use", "local"])).stderr).toContain("as in local:MODEL");
  expect((await user.json(["llm"])).routes).toEqual([]);
});

test("a ready-made provider lists its models before it is chosen", async () => {
  const user = await sandbox();
  expect((await user.json(["llm", "models", "claude"])).models).toContain("haiku");
});

test.each(["the time limit", "an interrupt"])("%s also ends what the command started", async (cause) => {
  const user = await userWith('sleep 300 &\necho $! "$PWD" > "$HOME/draft"\nmv "$HOME/draft" "$HOME/started"\nwait');
  const env = { MOORLINE_LLM_TIMEOUT_SECONDS: cause === "an interrupt" ? "200" : "3" };
  const ask = user.spawn(["ask", "redis"], { env });
  await eventually(() => existsSync(`${user.userHome}/started`));
  if (cause === "an interrupt") ask.kill("SIGTERM");
  await ask.exited;
  const [pid, folder] = readFileSync(`${user.userHome}/started`, "utf8").trim().split(" ");
  await eventually(() => !isRunning(Number(pid)));
  expect(existsSync(folder)).toBe(false);
});
