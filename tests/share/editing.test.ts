import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { agent, PATIENT } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const PATH = ".moorline/deploys.md";
const FILE = "---\nkind: decision\nreviewer: ops\n---\nDeploys go out on Tuesday\n";

/** A repository with a note that someone else wrote by hand. */
async function teamNote() {
  const box = await sandbox({ env: PATIENT });
  box.commit({ [PATH]: FILE, "src/bill.ts": "export function total(amount) {\n  return amount + 1;\n}\n" });
  const [{ id }] = (await box.json(["list"])).entries;
  return { box, id };
}

const read = (box: Sandbox, path = PATH) => readFileSync(join(box.cwd, path), "utf8");

test("revise writes the file, with new claims and the fields that people added", async () => {
  const { box, id } = await teamNote();
  expect(await box.json(["revise", id, "Deploys go out on Tuesday"])).toMatchObject({ changed: false });
  expect((await box.run(["revise", id, "--kind", "diary"])).code).toBe(2);
  expect(read(box)).toBe(FILE);

  const text = "Invoices are rounded in `total` in src/bill.ts";
  const { call } = await box.mcp();
  expect((await call("revise", { id, text, tags: ["billing"] })).text).toContain(`in ${PATH}.`);
  expect(read(box)).toContain("reviewer: ops");
  box.commit({});
  const teammate = await sandbox();
  teammate.git(["clone", "-q", box.cwd, "."]);
  expect(await teammate.json(["get", id])).toMatchObject({
    text,
    kind: "decision",
    tags: ["billing"],
    status: "fresh",
  });
});

test("an edit of a version that the file no longer has is refused", async () => {
  const { box, id } = await teamNote();
  const { revision } = await box.json(["get", id]);
  writeFiles(box.cwd, { [PATH]: FILE.replace("Tuesday", "Friday") });
  const late = await box.run(["revise", id, "Deploys go out on Monday", "--revision", String(revision)]);
  expect(late).toMatchObject({ code: 1, stderr: expect.stringContaining("on Friday") });
  const now = await box.json(["get", id]);
  await box.json(["revise", id, "Deploys go out on Monday", "--revision", String(now.revision)]);
  expect(read(box)).toContain("on Monday");
});

test("a note that the user shared keeps its history, and a secret stays out of its file", async () => {
  const box = await sandbox();
  box.commit({});
  const original = await box.json(["remember", "Deploys go out on Tuesday"]);
  const { id, path } = await box.json(["share", original.id]);
  await box.json(["revise", id, "Deploys need password=hunter2hunter2X9"]);
  expect(read(box, path)).not.toContain("hunter2");
  const { revisions } = await box.json(["history", original.id]);
  expect(revisions.map(({ action }) => action)).toEqual(["create", "share", "revise"]);
  expect((await box.json(["list"])).entries).toMatchObject([{ id, text: revisions[2].text }]);
});

test("revise archives an earlier text that git does not have, and no other", async () => {
  const { box, id } = await teamNote();
  expect(await box.json(["revise", id, "Deploys go out on Monday"])).not.toHaveProperty("archived");
  writeFiles(box.cwd, { [PATH]: FILE.replace("Tuesday", "Friday, once the backup has run") });
  const { call } = await box.mcp();
  const { text } = await call("revise", { id, text: "Deploys go out on Sunday" });
  const { entries } = await box.json(["list", "--state", "archived"]);
  expect(entries).toMatchObject([{ text: "Deploys go out on Friday, once the backup has run" }]);
  expect(text).toContain(`archived as ${entries[0].id.slice(0, 8)}`);
});

test("what memory leaves out of a file is not lost with an edit of its tags, nor before it is committed", async () => {
  const { box, id } = await teamNote();
  writeFiles(box.cwd, { [PATH]: `${FILE}Staging has password=hunter2hunter2X9 <private>ask the landlord</private>\n` });
  await box.json(["revise", id, "--tag", "ops"]);
  const file = read(box);
  expect(file).toMatch(/tags: \[ops\].*hunter2hunter2X9.*landlord/s);
  expect(await box.filesHolding("landlord")).toEqual([]);
  for (const args of [
    ["revise", id, "Deploys go out on Sunday"],
    ["forget", id],
  ]) {
    expect(await box.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("would be lost") });
  }
  expect(read(box)).toBe(file);
  box.commit({});
  expect(await box.json(["forget", id])).toMatchObject({ deleted: PATH });
});

test("a pin is private, and outlasts an edit, another worktree and a branch without the file", async () => {
  const { box, id } = await teamNote();
  await box.json(["pin", id]);
  expect(box.git(["status", "--porcelain"])).toBe("");
  const isPinned = async (cwd = box.cwd) => /Pinned:\n.*Deploys/.test(await agent(box, "claude", { cwd }).start());
  expect(await isPinned()).toBe(true);

  box.git(["switch", "-qc", "without"]);
  box.git(["rm", "-q", PATH]);
  box.commit({});
  expect(await box.found("deploys")).toEqual([]);
  box.git(["switch", "-q", "main"]);
  expect(await isPinned()).toBe(true);

  const other = join(box.root, "other");
  box.git(["worktree", "add", "-q", other]);
  writeFiles(other, { [PATH]: FILE.replace("Tuesday", "Friday") });
  expect(await isPinned(other)).toBe(true);
  await box.json(["revise", id, "--no-pin"]);
  expect([await isPinned(), await isPinned(other)]).toEqual([false, false]);
});

test("a pinned shared note leads a brief that the user's own notes fill", async () => {
  const { box, id } = await teamNote();
  for (const day of ["Monday", "Friday", "Sunday"]) await box.json(["remember", `The ${day} backup runs at night`]);
  await box.json(["pin", id]);
  expect((await box.run(["brief"], { env: { MOORLINE_BRIEF_TOKENS: "45" } })).stdout).toContain("Deploys");
});

test("a pin follows a note into the repository, to its successor, and back", async () => {
  const box = await sandbox();
  box.commit({});
  const first = await box.json(["remember", "Deploys go out on Tuesday", "--pin"]);
  const { id, shared } = await box.json(["remember", "Deploys go out on Friday", "--supersedes", first.id, "--share"]);
  expect(await box.json(["get", id])).toMatchObject({ pinned: true });
  expect(read(box, shared.path)).not.toContain("pin");
  const kept = await box.json(["unshare", id]);
  expect((await box.json(["list", "--pinned"])).entries).toMatchObject([{ id: kept.id }]);
});

test("forget deletes the file, spares a private twin, and can be undone", async () => {
  const { box, id } = await teamNote();
  const twin = await box.json(["remember", "Deploys go out on Tuesday", "--kind", "decision"]);
  const forgotten = await box.json(["forget", id]);
  expect(forgotten).toMatchObject({ outcome: "archived", deleted: PATH });
  expect(existsSync(join(box.cwd, PATH))).toBe(false);
  expect((await box.json(["list"])).entries).toMatchObject([{ id: twin.id }]);
  await box.json(["restore", forgotten.id]);
  expect(await box.json(["get", forgotten.id])).toMatchObject({ text: "Deploys go out on Tuesday", state: "active" });
});

test("forgetting one's own shared note leaves it forgotten, committed or not", async () => {
  const box = await sandbox();
  box.commit({});
  for (const isCommitted of [false, true]) {
    const { id } = await box.json(["remember", `Deploys go out on Tuesday, ${isCommitted}`, "--share", "--pin"]);
    if (isCommitted) box.commit({});
    const forgotten = await box.json(["forget", id]);
    expect(await box.found("deploys")).toEqual([]);
    await box.json(["forget", forgotten.id, "--purge", "--yes"]);
    expect((await box.json(["list", "--archived"])).entries).toEqual([]);
  }
});

test("forget by the id of another worktree's copy deletes the file here, and leaves the commit to the user", async () => {
  const box = await sandbox();
  box.commit({});
  const { id, shared } = await box.json(["remember", "Deploys go out on Tuesday", "--share"]);
  box.commit({});
  const cwd = join(box.root, "other");
  box.git(["worktree", "add", "-q", cwd]);
  writeFiles(cwd, { [shared.path]: read(box, shared.path).replace("on Tuesday", "on Friday") });
  const { call } = await box.mcp([], { cwd });
  expect((await call("forget", { id })).text).toStartWith(`Deleted ${shared.path}; tell the user.`);
  expect(await box.found("deploys", [], { cwd })).toEqual([]);
  expect(await box.found("deploys")).toEqual(["Deploys go out on Tuesday"]);
});

test("another repository's file of the same name is never touched", async () => {
  const { box, id } = await teamNote();
  const cwd = join(box.root, "second");
  box.commit({ [PATH]: "Releases are weekly\n" }, cwd);
  for (const args of [
    ["revise", id, "x"],
    ["forget", id],
    ["unshare", id],
  ]) {
    expect(await box.run(args, { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining("another project") });
  }
  expect([box.git(["status", "--porcelain"]), box.git(["status", "--porcelain"], cwd)]).toEqual(["", ""]);
});
