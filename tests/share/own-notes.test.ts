import { expect, test } from "bun:test";
import { join } from "node:path";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

const NOTE = "Refunds are made by `refund` in src/refund.ts";

/** The user shared a note on the branch `feature`, about code that only that branch has. */
async function sharedOnFeature() {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "a.txt": "a" });
  box.git(["switch", "-qc", "feature"]);
  box.commit({ "src/refund.ts": "export function refund() {}\n" });
  const { id, shared } = await box.json(["remember", NOTE, "--kind", "decision", "--share"]);
  box.commit({});
  return { ...box, id, path: shared.path };
}

test("its author finds a shared note once on every branch and worktree, and it is not called false there", async () => {
  const box = await sharedOnFeature();
  box.git(["switch", "-q", "main"]);
  expect(await agent(box, "claude").start()).toContain("Refunds");
  const { hits } = await box.json(["search", "refunds", "--in", "notes"]);
  expect(hits).toMatchObject([{ id: box.id, text: NOTE }]);
  expect(hits[0].status).not.toBe("contradicted");

  const cwd = join(box.root, "tree");
  box.git(["worktree", "add", "-q", cwd]);
  expect(await box.found("refunds", [], { cwd })).toEqual([NOTE]);
  box.git(["merge", "-q", "feature"]);
  expect((await box.json(["search", "refunds"])).hits).toMatchObject([{ id: box.id, status: "fresh" }]);
});

test("a note whose file the team deleted does not come back to its author", async () => {
  const box = await sharedOnFeature();
  box.git(["rm", "-q", box.path]);
  box.commit({});
  expect(await agent(box, "claude").start()).not.toContain("Refunds");
  expect(await box.found("refunds", ["--in", "notes"])).toEqual([]);
  box.git(["switch", "-q", "main"]);
  expect(await box.found("refunds", ["--in", "notes"])).toEqual([]);
});

test("a note outlasts its abandoned branch, and can then be forgotten", async () => {
  const box = await sharedOnFeature();
  box.git(["switch", "-q", "main"]);
  box.git(["branch", "-qD", "feature"]);
  expect(await box.found("refunds")).toEqual([NOTE]);
  await box.json(["forget", box.id]);
  expect(await box.found("refunds")).toEqual([]);
});
