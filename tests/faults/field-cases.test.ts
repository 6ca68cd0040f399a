// Faults that are known from other memory tools, and that no test of a single area covers.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { serveDashboard } from "../dashboard/browser.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

test("no tool, and no call of the dashboard, reads a file outside the project", async () => {
  const box = await sandbox();
  box.commit({ "inside.ts": "export function inside() {}\n" });
  writeFiles(box.root, { "outside.txt": "zebrafinch", "outside.ts": "export function zebrafinch() {}\n" });
  const { id } = await box.json(["remember", "See ../outside.txt and ../outside.ts"]);
  const { client, call } = await box.mcp(["--tools", "maintenance"]);
  await using dashboard = await serveDashboard(box);
  const answers: string[] = [];

  for (const { name, inputSchema } of (await client.listTools()).tools) {
    for (const field of Object.keys(inputSchema.properties).filter((key) =>
      /file|path|area|target|query|name/.test(key),
    )) {
      for (const path of ["../outside.txt", "../outside.ts", join(box.root, "outside.ts")]) {
        const needed = Object.entries({ id, text: `On ${path}`, task: "look" }).filter(
          ([key]) => key in inputSchema.properties,
        );
        answers.push((await call(name, { ...Object.fromEntries(needed), [field]: path })).text);
      }
    }
  }
  for (const [name, input] of [
    ["import", { file: "../outside.txt" }],
    ["remember", { text: "a", files: ["../outside.txt"] }],
  ]) {
    const response = await fetch(`${dashboard.url}api/${name}`, { method: "POST", body: JSON.stringify(input) });
    expect(response.ok).toBe(false);
  }
  expect(answers.join()).toContain("not a file of the project");
  expect(answers.join()).not.toContain("zebrafinch");
  expect(await box.filesHolding("zebrafinch")).toEqual([]);
});

test("a superseded note comes with no prompt and no pack, even through a link", async () => {
  const box = await sandbox({ env: PATIENT });
  const old = await box.json(["remember", "Invoices are kept in MongoDB.", "--kind", "decision"]);
  const neighbour = await box.json(["remember", "Invoices are kept for ten years."]);
  await box.json(["link", neighbour.id, old.id]);
  await box.json(["remember", "Invoices are kept in PostgreSQL.", "--kind", "decision", "--supersedes", old.id]);
  const question = "where are invoices kept?";

  for (const recalled of [
    await agent(box, "claude").prompt(question),
    (await box.run(["context", "--task", question])).stdout,
  ]) {
    expect(recalled).toContain("PostgreSQL");
    expect(recalled).not.toContain("MongoDB");
  }
});

test("an empty key counts as none, and is not sent", async () => {
  const keys: (string | null)[] = [];
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ headers }) => new Response(String(keys.push(headers.get("authorization"))), { status: 401 }),
  });
  const box = await sandbox();
  await box.json(["remember", "We dropped Redis"]);
  await box.json(["llm", "add", "mine", "--type", "openai-chat", "--url", server.url.href, "--key-env", "MY_KEY"]);
  await box.json(["config", "set", "llm", "mine:small"]);

  const problemWith = async (MY_KEY?: string) => (await box.json(["ask", "redis"], { env: { MY_KEY } })).problem;
  expect(await problemWith("")).toBe(await problemWith(undefined));
  expect(keys.filter(Boolean)).toEqual([]);
  await problemWith("some-key");
  expect(keys.filter(Boolean)).toEqual(["Bearer some-key"]);
});
