import { expect, test } from "bun:test";
import { chmodSync, statSync } from "node:fs";
import { agent } from "../hooks/agent.ts";
import { fakeProvider, KEY, remember, userOf } from "../llm/servers.ts";
import { EXECUTABLE, eventually, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const QUESTION = ["ask", "why did we drop redis?"];
const NOTE = "We dropped redis because it lost jobs.";

test("citations are checked, and a contradicted source is flagged", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "src/queue.ts": "export function enqueue() {}\n" });
  const id = await remember(user, "We dropped redis for the queue in src/queue.ts.");
  user.git(["rm", "-q", "src/queue.ts"]);
  fake.script = [`<think>[aaaaaaaa]</think>For our own queue [${id}, deadbeef], at rows[12345678].\x1b[2J`, "Just so."];
  const { stdout, stderr } = await user.run(QUESTION);
  expect(fake.heard[0].prompt).toContain("CONTRADICTED");
  expect(stdout).toStartWith(`For our own queue [${id}][no such source], at rows[12345678].\n\nSources\n${id}`);
  expect(stderr).toContain("cited deadbeef, which");
  expect(stderr).toContain(`The source ${id} is contradicted: src/queue.ts is gone`);
  expect((await user.run(QUESTION)).stderr).toContain("nothing backs");
  fake.script = [`As code [\`${id}\`, \`deadbeef\`].`];
  expect((await user.run(QUESTION)).stdout).toStartWith(`As code [${id}][no such source].`);
});

test("a citation counts in any brackets, and thinking is dropped also if only its end is marked", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  const id = await remember(user, NOTE);
  for (const cited of [`(${id})`, `[id: ${id}]`, `【${id}】`]) {
    fake.script = [`Let me see.\n</think>\n\nSince a commit (deadbeef), it lost jobs ${cited}.`];
    const answer = `Since a commit (deadbeef), it lost jobs [${id}].`;
    expect(await user.json(QUESTION)).toMatchObject({ outcome: "answered", answer });
  }
  fake.script = [`It strips \`</think>\` [${id}].`];
  expect((await user.json(QUESTION)).answer).toStartWith("It strips");
});

test("with no evidence it says so, and makes no call if search finds none", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  await remember(user, NOTE);
  expect((await user.run(["ask", "which zebra painted Lisbon?"])).stdout).toBe("Memory holds no evidence on that.\n");
  expect(fake.heard).toEqual([]);
  fake.script = ["NO_EVIDENCE."];
  expect(await user.json(QUESTION)).toMatchObject({ outcome: "no evidence", answer: null });
});

test("the cap stops calls, also with metrics off and from several processes at once", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  await remember(user, NOTE);
  // One prompt is estimated at about 170 tokens, and its call costs 120.
  const env = { MOORLINE_LLM_DAILY_TOKENS: "250", MOORLINE_METRICS: "false" };
  const answers = await Promise.all([1, 2, 3].map(() => user.json(QUESTION, { env })));
  expect(fake.heard).toHaveLength(1);
  expect(answers.filter(({ problem }) => problem?.includes("daily cap of 250"))).toHaveLength(2);
  user.sql("UPDATE llm_days SET day = '2020-01-01'");
  await user.json(QUESTION, { env });
  expect(fake.heard).toHaveLength(2);
});

test("a default install asks no model, whatever the environment and the repository say", async () => {
  using fake = fakeProvider();
  const user = await sandbox();
  const config = `llm = "fake:small"\n[providers.fake]\ntype = "openai-chat"\nurl = "${fake.url}"\n`;
  user.commit({ "config.toml": config, ".moorline/config.toml": config, "src/a.ts": "export const a = 1;\n" });
  const spy = `#!/bin/sh\ntouch ${user.root}/started\n`;
  writeFiles(user.root, { "bin/claude": spy, "bin/codex": spy });
  for (const name of ["claude", "codex"]) chmodSync(`${user.root}/bin/${name}`, 0o755);
  Object.assign(user.env, {
    PATH: `${user.root}/bin:${user.env.PATH}`,
    OPENAI_BASE_URL: fake.url,
    OPENAI_API_KEY: KEY,
  });
  await remember(user, `${NOTE} See src/a.ts.`);
  const claude = agent(user, "claude");
  await claude.start();
  await claude.turn("Always use tabs.");
  await claude.end();
  const commands = [
    "search redis --rerank",
    "recap",
    "pages update --yes",
    "check --llm",
    "conflicts",
    "consolidate --yes",
  ];
  for (const command of commands) await user.run(command.split(" "));
  expect((await user.json(QUESTION)).problem).toContain("No language model is set");
  expect((await user.json(QUESTION, { env: { MOORLINE_LLM: "claude" } })).problem).toContain(
    "no provider called claude",
  );
  expect(fake.heard).toEqual([]);
  expect(await Bun.file(`${user.root}/started`).exists()).toBe(false);
  expect(user.sql("SELECT * FROM llm_days")).toEqual([]);
});

test("a key comes from a private file or a named variable, and is never printed", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  await remember(user, NOTE);
  const path = `${user.home}/keys/fake`;
  expect(statSync(path).mode & 0o777).toBe(0o600);
  for (const command of ["config list", "llm", "doctor --probe"]) {
    expect(JSON.stringify(await user.run(command.split(" ")))).not.toMatch(new RegExp(`${KEY}|mean nothing`));
  }
  chmodSync(path, 0o644);
  expect((await user.json(QUESTION)).problem).toContain("chmod 600");
  await user.json(["llm", "add", "fake", "--type", "openai-chat", "--url", fake.url, "--key-env", "MY_KEY"]);
  expect((await user.json(QUESTION, { env: { MY_KEY: KEY } })).answer).toBe("OK");
  expect((await user.json(QUESTION, { env: { MY_KEY: "wrong-one" } })).problem).toEndWith("provided: [key].");
  await user.json(["llm", "add", "other", "--type", "openai-chat", "--url", fake.url]);
  const env = { MOORLINE_LLM: "other:small", OPENAI_API_KEY: KEY };
  expect((await user.json(QUESTION, { env })).problem).toContain("HTTP 401");
});

test("on a terminal, a model is chosen from the provider's list", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  let screen = "";
  const terminal = { cols: 120, rows: 40, data: (_terminal, data) => (screen += Buffer.from(data).toString()) };
  const child = Bun.spawn([EXECUTABLE, "llm", "use", "--role", "pages"], { cwd: user.cwd, env: user.env, terminal });
  await eventually(() => screen.includes("openai-chat"));
  child.terminal.write("\r");
  await eventually(() => screen.includes("large"));
  child.terminal.write("\x1b[B\r");
  expect(await child.exited).toBe(0);
  child.terminal.close();
  expect((await user.json(["config", "get", "llm_pages"])).value).toBe("fake:large");
});

test("any command can be the provider, and it cannot call back into a model", async () => {
  const user = await sandbox();
  await remember(user, NOTE);
  const use = async (script: string) => {
    await user.run(["llm", "add", "mine", "--type", "command", "--", "sh", "-c", script]);
    await user.json(["llm", "use", "mine:tiny"]);
    return user.json(QUESTION);
  };
  expect((await use('echo "$LLM_MODEL $(grep -c "lost jobs") $(ls | wc -l)"')).answer).toBe("tiny 1 0");
  expect((await use("echo Out of memory >&2; exit 3")).problem).toBe(
    "mine:tiny failed: it exited with 3: Out of memory.",
  );
  expect((await use(`cd ${user.cwd}; ${EXECUTABLE} ask redis 2>&1`)).answer).toContain("cannot ask a model");
  user.env.MOORLINE_LLM_TIMEOUT_SECONDS = "1";
  expect((await use("exec sleep 100")).problem).toContain("no reply within 1 s");
});

test.each(["openai", "ollama"] as const)("embeddings can come from %s", async (type) => {
  using fake = fakeProvider(type);
  const user = await userOf(fake);
  expect((await user.json(["llm", "use", "fake:embed", "--role", "embeddings"])).value).toBe("fake:embed 7");
  await remember(user, "The automobile is blue.");
  await remember(user, "The puppy is asleep.", "--wait");
  expect(await user.found("car")).toEqual(["The automobile is blue."]);
  expect((await user.json(["report", "--all-projects"])).measured.tokens).toBe(5 * fake.embedded.length);
  fake[Symbol.dispose]();
  expect(await user.json(["search", "puppy"])).toMatchObject({
    semantic: false,
    hits: [{ text: "The puppy is asleep." }],
  });
});
