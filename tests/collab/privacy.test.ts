import { expect, test } from "bun:test";
import { join } from "node:path";
import { pair } from "./pair.ts";

test("a secret in a task, a plan or a checkpoint is never stored", async () => {
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const { box, claude, lock } = await pair("full", `Rotate ${secret}`);
  await claude.send("capabilities", { text: `push: with ${secret}` });
  expect((await claude.call("handoff", { text: `Use ${secret}` })).text).toMatch(/redacted/i);
  await lock();
  expect(await box.filesHolding(secret)).toEqual([]);
});

test.each(["record", "plan"])("purging the %s note destroys the whole collaboration", async (which) => {
  const { box, id, codex, status, lock } = await pair("full", "Refund the zeppelins");
  await lock("Keep a ledger of zeppelins.");
  await box.json(["forget", which === "plan" ? (await status()).plan.note : id, "--purge", "--yes"]);
  expect(await box.filesHolding("zeppelin")).toEqual([]);
  expect(await codex.look()).toContain("No collaboration has the id");
});

test("notes that were forgotten or superseded do not keep it from ending", async () => {
  const { box, id, claude, status, lock } = await pair("full");
  await lock();
  await box.json(["forget", id]);
  await box.json(["remember", "Refunds go through the provider.", "--supersedes", (await status()).plan.note]);
  expect(await claude.send("abandon")).toContain("is abandoned");
  expect((await box.json(["get", id])).state).toBe("archived");
});

test("it follows its project into a merge", async () => {
  const { box, id } = await pair();
  const cwd = box.commit({ "other.md": "Other" }, join(box.root, "other"));
  await box.json(["remember", "A note of the other project."], { cwd });
  await box.json(["project", "merge", "project", "other"]);
  expect((await box.json(["collab", "status"], { cwd })).collaborations).toMatchObject([{ id }]);
});

test("the five tools are listed only on request, and not where the mode forbids them", async () => {
  const { box } = await pair();
  const listed = async (args: string[], MOORLINE_MODE = "trusted") => {
    const { tools } = await (await box.mcp(args, { env: { MOORLINE_MODE } })).client.listTools();
    return tools.filter(({ name }) => name.startsWith("collab"));
  };
  const flags = ["--tools", "collab"];
  expect(await listed([])).toEqual([]);
  expect(await listed(flags)).toHaveLength(5);
  expect(JSON.stringify(await listed(flags)).length).toBeLessThan(3600);
  expect(await listed(flags, "read-only")).toMatchObject([{ name: "collab_status" }]);
  expect(await listed(flags, "restricted")).toEqual([]);
});
