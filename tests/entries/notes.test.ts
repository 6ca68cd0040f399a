import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import { sandbox } from "../support/sandbox.ts";

test("a note comes back whole, by any prefix of its id, with where it was written", async () => {
  const box = await sandbox();
  box.commit({ "readme.txt": "hello" });
  const flags = ["--kind", "decision", "--tag", "CI", "--tag", "ops", "--topic", "release", "--importance", "5"];
  const { id, created } = await box.json(["remember", "-", ...flags], {
    stdin: "\ufeffShip on Tuesdays.\r\nNever later.\r\n",
  });

  expect(created).toBe(true);
  expect(await box.json(["get", id.slice(0, 6)])).toMatchObject({
    id,
    kind: "decision",
    text: "Ship on Tuesdays.\nNever later.",
    status: "unchecked",
    project: "project",
    tags: ["ci", "ops"],
    topic: "release",
    importance: 5,
    author: "cli",
    branch: "main",
    commit: box.git(["rev-parse", "HEAD"]),
  });
  expect(statSync(box.home).mode & 0o777).toBe(0o700);
});

test("one summary saved twenty times is one entry, and each repeat is told so", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  const replies = [];
  for (let round = 0; round < 20; round++)
    replies.push((await call("remember", { text: "Finished the parser." })).text);

  expect(replies[0]).toStartWith("Saved");
  expect(replies.filter((reply) => reply.startsWith("Already stored"))).toHaveLength(19);
  expect((await box.json(["status"])).entries).toBe(1);
  expect((await box.json(["remember", "Finished the parser.", "--global"])).created).toBe(true);
});

test("every change is a revision that names its parent, and search follows the latest", async () => {
  const box = await sandbox();
  const { id } = await box.json(["remember", "The port is eighty", "--key", "port", "--tag", "net"]);
  expect(await box.json(["remember", "The port is ninety", "--key", "port"])).toMatchObject({ id, outcome: "revised" });
  await box.json(["revise", id, "The port is seventy"]);
  await box.json(["pin", id]);
  expect((await box.json(["pin", id])).changed).toBe(false);

  const { revisions } = await box.json(["history", id]);
  expect(revisions.map(({ action, text }) => `${action}: ${text}`)).toEqual([
    "create: The port is eighty",
    "revise: The port is ninety",
    "revise: The port is seventy",
    "pin: The port is seventy",
  ]);
  expect(revisions.map(({ parents }) => parents)).toEqual([[], ...revisions.slice(0, -1).map(({ id }) => [id])]);
  expect(await box.json(["get", id])).toMatchObject({ tags: ["net"], pinned: true });
  expect(await box.found("eighty ninety")).toEqual([]);
  expect(await box.found("seventy")).toEqual(["The port is seventy"]);
});

test("superseded and archived entries appear only on request, and can be restored", async () => {
  const box = await sandbox({ model: true });
  const old = await box.json(["remember", "We install packages with npm", "--wait"]);
  expect(await box.found("package manager")).toHaveLength(1);
  const fresh = await box.json(["remember", "We install packages with pnpm", "--supersedes", old.id, "--wait"]);

  expect(await box.found("package manager")).toEqual(["We install packages with pnpm"]);
  expect(await box.json(["get", old.id])).toMatchObject({ state: "superseded", superseded_by: fresh.id });
  expect((await box.run(["supersede", fresh.id, old.id])).stderr).toContain("Use that id instead");

  await box.json(["forget", fresh.id]);
  expect(await box.found("package manager")).toEqual([]);
  expect((await box.json(["list"])).entries).toEqual([]);
  expect(await box.found("package manager", ["--archived"])).toHaveLength(2);

  await box.json(["restore", old.id]);
  expect(await box.found("package manager")).toEqual(["We install packages with npm"]);
});

test("a purge leaves no trace in any file, even with clients open, and no import undoes it", async () => {
  const box = await sandbox({ model: true });
  await (await box.mcp()).call("remember", { text: "An innocent bystander" });
  const { id } = await box.json(["remember", "zebrafruit was the first wording", "--tag", "quokkatag", "--wait"]);
  await box.json(["revise", id, "yakpudding is the second", "--wait"]);
  const exported = (await box.run(["export"])).stdout;
  expect(await box.filesHolding("zebrafruit")).not.toEqual([]);

  expect((await box.run(["forget", id, "--purge"])).code).toBe(2);
  await box.json(["forget", id, "--purge", "--yes"]);

  for (const word of ["zebrafruit", "yakpud", "quokkatag"]) expect(await box.filesHolding(word)).toEqual([]);
  expect(box.sql("SELECT count(*) FROM vectors")).toEqual([[1]]);
  expect((await box.run(["get", id])).stderr).toContain("was purged");
  const again = `${exported}{"text": "zebrafruit was the first wording"}`;
  expect(await box.json(["import", "-"], { stdin: again })).toMatchObject({ imported: 0, skipped: 3 });
  expect(await box.found("innocent bystander")).toEqual(["An innocent bystander"]);
});

test("forgetting by filter previews first, and spares global entries", async () => {
  const box = await sandbox();
  await box.importLines([
    { text: "one", tags: ["scratch"] },
    { text: "two", tags: ["scratch"] },
    { text: "kept" },
    { text: "global", tags: ["scratch"], global: true },
  ]);
  expect(await box.json(["forget", "--tag", "scratch"])).toMatchObject({ outcome: "preview", count: 2 });
  expect((await box.json(["status"])).entries).toBe(4);
  expect(await box.json(["forget", "--tag", "scratch", "--yes"])).toMatchObject({ outcome: "archived", count: 2 });
  expect((await box.json(["list"])).entries.map(({ text }) => text).sort()).toEqual(["global", "kept"]);
  expect((await box.run(["forget", "--yes"])).code).toBe(2);
});

test("lists page and filter, and the taxonomy counts", async () => {
  const box = await sandbox();
  const days = [1, 2, 3, 4, 5];
  await box.importLines(
    days.map((day) => ({
      text: `day ${day}`,
      created_at: `2026-03-0${day}T12:00`,
      topic: "log",
      tags: [day % 2 ? "odd" : "even"],
    })),
  );
  const texts = async (...flags) => (await box.json(["list", ...flags])).entries.map(({ text }) => text);

  expect(await box.json(["list", "--limit", "2", "--offset", "1"])).toMatchObject({ total: 5, next_offset: 3 });
  expect(await texts("--limit", "2", "--offset", "1")).toEqual(["day 4", "day 3"]);
  expect(await texts("--since", "2026-03-02", "--until", "2026-03-03")).toEqual(["day 3", "day 2"]);
  expect(await texts("--tag", "odd", "--tag", "even")).toEqual([]);
  expect((await box.json(["taxonomy"])).projects).toEqual([
    {
      name: "project",
      entries: 5,
      kinds: [{ name: "note", count: 5 }],
      topics: [{ name: "log", count: 5 }],
      tags: [
        { name: "odd", count: 3 },
        { name: "even", count: 2 },
      ],
    },
  ]);
});

test("a secret is taken out of every field before anything is written, and the caller is told", async () => {
  const box = await sandbox();
  const token = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
  const harmless = "at 3f786850e387550fdab836ed7e6dc881de23001b for 123e4567-e89b-12d3-a456-426614174000";
  const saved = await box.run([
    "remember",
    `Deploy with ${token} ${harmless}`,
    "--tag",
    token,
    "--topic",
    token,
    "--json",
  ]);
  const { id } = JSON.parse(saved.stdout);
  await box.importLines([{ text: `also ${token}`, source: token }]);

  expect(saved.stderr).toContain("github-token");
  expect((await box.json(["get", id])).text).toBe(`Deploy with [redacted github-token] ${harmless}`);
  for (const form of [token, token.toLowerCase()]) expect(await box.filesHolding(form.slice(4))).toEqual([]);
});

test("each limit holds from both sides, and is named when passed", async () => {
  const box = await sandbox();
  const save = (bytes: number) => box.run(["remember", "-"], { stdin: "word ".repeat(bytes).slice(0, bytes) });
  const tagged = (count: number) =>
    box.run(["remember", "tagged", ...Array.from({ length: count }, (_, n) => `--tag=t${n}`)]);

  expect(await save(256 * 1024 + 1)).toMatchObject({ code: 1, stderr: expect.stringContaining("256 KB") });
  expect(await tagged(65)).toMatchObject({ code: 1, stderr: expect.stringContaining("64 tags") });
  expect(await box.run(["remember", " \n"])).toMatchObject({ code: 1, stderr: expect.stringContaining("empty") });
  expect((await box.json(["project", "list"])).projects).toEqual([]);
  expect((await save(256 * 1024)).code).toBe(0);
  expect((await tagged(64)).code).toBe(0);
});
