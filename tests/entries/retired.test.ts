import { expect, test } from "bun:test";
import { shortId } from "../../src/base/ids.ts";
import { project } from "../claims/project.ts";
import { sandbox } from "../support/sandbox.ts";

const writesTo = (id: string, other: string) => [
  ["revise", id, "Something else."],
  ["revise", id, "--tag", "late"],
  ["revise", id, "--confirm"],
  ["revise", id, "--file", "src/retry.ts"],
  ["pin", id],
  ["unpin", id],
  ["confirm", id],
  ["verify", id],
  ["verify", "with", id, "true"],
  ["rollback", id, "1"],
  ["link", id, other],
  ["link", other, id, "--type", "depends_on"],
  ["link", other, id, "--type", "supersedes"],
  ["conflicts", "dismiss", id, other],
  ["supersede", id, other],
  ["supersede", other, id],
  ["remember", "A rival successor.", "--supersedes", id],
  ["fact", "add", "api", "uses", "pnpm", "--entry", id],
];

async function expectAllRefused(box, id: string, advice: string) {
  const other = await box.save("Invoices are queued.");
  const stored = () => ["entries", "revisions", "links", "facts"].map((table) => box.sql(`SELECT * FROM ${table}`));
  const before = stored();
  for (const args of writesTo(id, other)) {
    expect({ args, ...(await box.run(args)) }).toMatchObject({
      args,
      code: 1,
      stderr: expect.stringContaining(advice),
    });
  }
  const { call } = await box.mcp(["--tools", "maintenance"]);
  for (const [tool, input] of [
    ["revise", { id, pin: true }],
    ["verify_with", { id, command: "true" }],
    ["relate", { action: "link", subject: other, object: id }],
    ["relate", { action: "add_fact", subject: "api", predicate: "uses", object: "pnpm", entry: id }],
  ]) {
    expect(await call(tool, input)).toEqual({ isError: true, text: expect.stringContaining(advice) });
  }
  expect(stored()).toEqual(before);
}

test("every write to a superseded note is refused, and names the end of its chain", async () => {
  const box = await project();
  const first = await box.save("We use npm.");
  const second = await box.save("We use yarn.", "--supersedes", first);
  const third = await box.save("We use pnpm.", "--supersedes", second);
  await expectAllRefused(box, first, `superseded by ${shortId(third)}`);
  expect((await box.json(["get", first])).successor).toBe(third);

  await box.json(["forget", third]);
  expect((await box.run(["pin", first])).stderr).toContain(`moorline restore ${shortId(third)}`);
  await box.json(["forget", second, "--purge", "--yes"]);
  expect((await box.run(["pin", first])).stderr).toContain(`moorline restore ${shortId(first)}`);
});

test("forget, share and unshare of a superseded note name its successor, and leave that alone", async () => {
  const box = await project();
  const first = await box.save("We use npm.");
  const second = await box.save("We use pnpm.", "--supersedes", first);
  for (const command of ["forget", "share", "unshare"]) {
    expect(await box.run([command, first])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(shortId(second)),
    });
  }
  expect((await box.json(["list"])).entries).toMatchObject([{ id: second }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("every write to an archived note is refused, and names restore", async () => {
  const box = await project();
  const id = await box.save("We use npm.");
  await box.json(["forget", id]);
  await expectAllRefused(box, id, `moorline restore ${shortId(id)}`);
  await box.json(["restore", id]);
  expect((await box.json(["pin", id])).changed).toBe(true);
});

test("the old id of a shared note leads to it, and a chain outlasts unshare", async () => {
  const box = await project();
  const id = await box.save("We use pnpm.");
  const shared = (await box.json(["share", id])).id;
  await expectAllRefused(box, id, `${shortId(shared)}, a shared note`);

  const older = await box.save("We use npm.");
  await box.json(["supersede", older, shared]);
  await box.json(["unshare", shared]);
  expect((await box.run(["pin", older])).stderr).toContain(`superseded by ${shortId(id)}`);
});

test("a circle of successors ends in advice to restore", async () => {
  const box = await project();
  const one = await box.save("We use npm.");
  const other = await box.save("We use pnpm.", "--supersedes", one);
  box.sql(`UPDATE entries SET state = 'superseded', superseded_by = '${one}' WHERE id = '${other}'`);
  expect((await box.run(["pin", one])).stderr).toContain(`moorline restore ${shortId(other)}`);
});

test("a successor inherits the pin by every route, and a repeat changes nothing", async () => {
  const box = await project();
  const pinned = async () => (await box.json(["list", "--pinned"])).entries.map(({ id }) => id);
  const first = await box.save("We use npm.", "--pin");
  const second = await box.save("We use yarn.", "--supersedes", first);
  expect(await box.save("We use yarn.", "--supersedes", first)).toBe(second);
  expect(await pinned()).toEqual([second]);

  const third = await box.save("We use pnpm.");
  for (const _ of ["once", "again"]) await box.json(["supersede", second, third]);
  expect(await pinned()).toEqual([third]);

  const fourth = await box.save("We use bun.");
  await box.json(["link", fourth, third, "--type", "supersedes"]);
  expect(await pinned()).toEqual([fourth]);

  const shared = await box.save("We use deno.", "--share");
  await box.json(["supersede", fourth, shared]);
  expect(await pinned()).toEqual([shared]);

  const { id: fifth } = await box.json(["unshare", shared]);
  await box.save("We use nothing.", "--supersedes", fifth, "--no-pin");
  expect(await pinned()).toEqual([]);
});

test("a project's note retires neither a global note nor another project's", async () => {
  const box = await project();
  const global = await box.save("Indent with tabs.", "--global");
  const foreign = await box.save("Indent with four spaces.", "--project", "other");
  const own = await box.save("Indent with two spaces.");
  for (const [id, advice] of [
    [global, "save the new note as global"],
    [foreign, "belongs to another project"],
  ]) {
    for (const args of [
      ["remember", "Indent with three spaces.", "--supersedes", id],
      ["supersede", id, own],
      ["relate", "link", own, "supersedes", id],
    ]) {
      expect(await box.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(advice) });
    }
  }
  expect((await box.json(["list", "--all-projects"])).total).toBe(3);

  const everywhere = await box.save("Indent as the formatter does.", "--global", "--supersedes", global);
  await box.json(["supersede", own, everywhere]);
  expect(await box.found("indent")).toEqual(["Indent as the formatter does."]);
});

test("saving a note again with --pin pins it", async () => {
  const box = await sandbox();
  const { id } = await box.json(["remember", "Deploys go through staging"]);
  expect(await box.json(["remember", "Deploys go through staging", "--pin"])).toMatchObject({ id, pinned: true });
  expect(await box.json(["remember", "Deploys go through staging"])).toMatchObject({
    outcome: "duplicate",
    pinned: true,
  });
});
