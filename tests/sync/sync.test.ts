import { expect, test } from "bun:test";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

/** Two machines with clones of one repository under different names, and an empty private remote. */
async function machines() {
  const laptop = await sandbox();
  const desk = await sandbox();
  laptop.commit({ "src/bill.ts": "export function total() { return 1 }\n" });
  desk.git(["clone", "-q", laptop.cwd, "."]);
  laptop.git(["remote", "add", "origin", "https://code.example.invalid/team/api.git"]);
  desk.git(["remote", "set-url", "origin", "git@code.example.invalid:team/api"]);
  const remote = join(laptop.root, "memory.git");
  laptop.git(["init", "-q", "--bare", remote]);
  const sync = (box: Sandbox) => box.json(["sync", remote]);
  const syncBoth = async () => {
    for (const box of [laptop, desk, laptop]) await sync(box);
  };
  /** Changes the remote as someone with git would. */
  const tamper = (files: Record<string, string>) => {
    const folder = join(laptop.root, "by-hand");
    laptop.git(["clone", "-q", "-b", "moorline", remote, folder]);
    laptop.git(["push", "-q"], laptop.commit(files, folder));
  };
  const onRemote = (...args: string[]) => laptop.git(args, remote);
  return { laptop, desk, remote, sync, syncBoth, tamper, onRemote };
}

test("a note that two machines edited is listed with its verdict, as is one about to be forgotten", async () => {
  const { laptop, desk, sync, syncBoth } = await machines();
  const { id } = await laptop.json(["remember", "Tax is in src/bill.ts", "--tag", "tax"]);
  await syncBoth();
  await laptop.json(["revise", id, "Duty is in src/bill.ts"]);
  await desk.json(["revise", id, "Levy is in src/bill.ts"]);
  await syncBoth();
  laptop.git(["rm", "-q", "src/bill.ts"]);
  const gone = [{ id, status: "contradicted", reason: "src/bill.ts is gone" }];
  expect((await sync(laptop)).conflicts).toMatchObject(gone);
  expect((await laptop.json(["forget", "--tag", "tax"])).preview).toMatchObject(gone);
});

test("notes reach the same project under another name and path, with their claims; conversations stay", async () => {
  const { laptop, desk, sync, onRemote } = await machines();
  await desk.json(["remember", "Written at the desk"]);
  await desk.json(["project", "rename", "project", "billing"]);
  await laptop.json(["remember", "Rounding happens in `total` in src/bill.ts"]);
  await laptop.importLines([{ text: "an offhand remark", session: "s" }]);

  expect(await sync(laptop)).toMatchObject({ sent: 1, received: 0 });
  expect(await sync(desk)).toMatchObject({ sent: 1, received: 1 });
  expect(await laptop.json(["sync"])).toMatchObject({ sent: 0, received: 1 });
  expect(await laptop.found("desk")).toEqual(["Written at the desk"]);
  writeFiles(desk.cwd, { "src/bill.ts": "export function total() { return 2 }\n" });
  expect((await desk.json(["search", "rounding"])).hits).toMatchObject([{ project: "billing", status: "stale" }]);
  expect(onRemote("log", "-p", "moorline")).not.toContain("offhand");
});

test("a project that arrives before its clone is found when the clone turns up", async () => {
  const { laptop, desk, remote, sync } = await machines();
  await laptop.json(["remember", "Deploys go out on Tuesday"]);
  await sync(laptop);
  await desk.json(["sync", remote], { cwd: desk.userHome });
  const namesake = desk.commit({ "other.txt": "" }, join(desk.root, "unrelated/project"));
  expect(await desk.found("deploys", [], { cwd: namesake })).toEqual([]);
  expect(await desk.found("deploys")).toEqual(["Deploys go out on Tuesday"]);
});

test("edits that disagree are both kept and flagged until one is settled; others merge quietly", async () => {
  const { laptop, desk, sync, syncBoth } = await machines();
  const { id } = await laptop.json(["remember", "Deploys go out on Monday"]);
  const other = await laptop.json(["remember", "Tax is per line"]);
  await syncBoth();
  await laptop.json(["revise", id, "Deploys go out on Tuesday"]);
  await desk.json(["revise", id, "Deploys go out on Friday"]);
  await laptop.json(["revise", other.id, "Tax is per invoice"]);
  await desk.json(["pin", other.id]);
  await syncBoth();

  for (const box of [laptop, desk]) {
    expect((await sync(box)).conflicts).toMatchObject([{ id, text: "Deploys go out on Friday" }]);
    expect((await box.run(["search", "deploys"])).stdout).toContain("edited on two machines");
    expect((await box.run(["history", id])).stdout).toContain("Tuesday");
    expect(await box.json(["get", other.id])).toMatchObject({ text: "Tax is per invoice", pinned: true });
  }
  await laptop.json(["confirm", id]);
  await sync(laptop);
  expect((await sync(desk)).conflicts).toEqual([]);
});

test("a later edit on the other machine undoes neither a forget nor a purge", async () => {
  const { laptop, desk, syncBoth, onRemote, sync } = await machines();
  const forgotten = await laptop.json(["remember", "Use the old queue"]);
  const purged = await laptop.json(["remember", "The codeword is zebrafinch"]);
  await syncBoth();
  await desk.json(["backup"]);
  await laptop.json(["forget", forgotten.id]);
  await laptop.json(["forget", purged.id, "--purge", "--yes"]);
  expect(existsSync(join(laptop.home, "sync.git"))).toBe(false);
  await desk.json(["revise", forgotten.id, "Use the old queue, always"]);
  await desk.json(["revise", purged.id, "The codeword is still zebrafinch"]);
  await sync(desk);
  await syncBoth();

  for (const box of [laptop, desk]) {
    expect(await box.found("queue codeword")).toEqual([]);
    expect(await box.filesHolding("zebrafinch")).toEqual([]);
  }
  expect(onRemote("ls-tree", "-r", "--name-only", "moorline")).not.toContain(`${purged.id}.json`);
  expect(onRemote("log", "-p", "moorline")).toContain("zebrafinch");
  // The way that the manual gives to drop it from the history too.
  onRemote("branch", "-D", "moorline");
  await syncBoth();
  expect(onRemote("log", "-p", "moorline")).not.toContain("zebrafinch");
  expect(onRemote("log", "-p", "moorline")).toContain("old queue");
});

test("offline, sync says so and loses nothing; config.toml keeps its comments", async () => {
  const { laptop, desk, remote, sync } = await machines();
  writeFiles(laptop.home, { "config.toml": "\ufeff# mine\r\n[projects.api]\r\nrecency_days = 5\r\n" });
  await sync(laptop);
  expect(readFileSync(join(laptop.home, "config.toml"), "utf8")).toContain("# mine");
  renameSync(remote, `${remote}-away`);
  await laptop.json(["remember", "Written on a train"]);
  expect(await laptop.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Every note is safe") });
  renameSync(`${remote}-away`, remote);
  await laptop.json(["sync"]);
  await sync(desk);
  expect(await desk.found("train")).toEqual(["Written on a train"]);
});

test("two machines that push at once both get through", async () => {
  const { laptop, desk, sync, syncBoth } = await machines();
  for (const box of [laptop, desk]) await box.json(["remember", `A note from ${box.root}`]);
  expect(await Promise.all([sync(laptop), sync(desk)])).toMatchObject([{ sent: 1 }, { sent: 1 }]);
  await syncBoth();
  for (const box of [laptop, desk]) expect(await box.found("note")).toHaveLength(2);
});

test("a remote in a newer format is reported, and neither read nor written", async () => {
  const { laptop, desk, remote, sync, tamper, onRemote } = await machines();
  await laptop.json(["remember", "From the future"]);
  await sync(laptop);
  tamper({ "moorline-format": "2\n" });
  const head = onRemote("rev-parse", "moorline");
  await desk.json(["remember", "From the past"]);

  expect(await desk.run(["sync", remote])).toMatchObject({ code: 1, stderr: expect.stringContaining("format 2") });
  expect(await desk.found("future")).toEqual([]);
  expect(onRemote("rev-parse", "moorline")).toBe(head);
});

test("a damaged file on the remote is named and left alone, and the rest goes on", async () => {
  const { laptop, desk, remote, sync, tamper } = await machines();
  const { id } = await laptop.json(["remember", "damaged note", "--global"]);
  await laptop.json(["remember", "whole note"]);
  await sync(laptop);
  const path = `entries/global/${id.slice(0, 2)}/${id}.json`;
  tamper({ [path]: "{" });
  expect(await desk.run(["sync", remote])).toMatchObject({ code: 1, stderr: expect.stringContaining(path) });
  expect(await desk.found("note")).toEqual(["whole note"]);
});

test("a project's own repository, and an address that names a program, are refused", async () => {
  const { laptop } = await machines();
  await laptop.json(["remember", "private"]);
  for (const [remote, cause] of [
    [".", "project's repository"],
    ["helper::address", "not a git remote"],
  ]) {
    expect(await laptop.run(["sync", remote])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  }
  expect(laptop.git(["branch", "--list", "moorline"])).toBe("");
});
