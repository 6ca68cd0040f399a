import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { agent, PATIENT, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const BILL = "export function total(amount) {\n  return amount + 1;\n}\n";
const NOTE = "Invoices are rounded in `total` in src/bill.ts";

async function author() {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "src/bill.ts": BILL });
  return box;
}

async function teammateOf(first: Sandbox) {
  const box = await sandbox();
  box.git(["clone", "-q", first.cwd, "."]);
  return box;
}

const read = (box: Sandbox, path: string) => readFileSync(join(box.cwd, path), "utf8");

test("nothing is written until asked; then one file carries the note, its links and its claims to the team", async () => {
  const ada = await author();
  const secret = await ada.json(["remember", "I doubt the auditors will notice"]);
  const { id } = await ada.json(["remember", NOTE, "--kind", "decision", "--tag", "billing"]);
  const tax = await ada.json(["remember", "Tax is added per line"]);
  await ada.json(["link", id, tax.id, "--type", "depends_on"]);
  await ada.json(["link", id, secret.id]);
  expect(ada.git(["status", "--porcelain", "--ignored"])).toBe("");

  await ada.json(["share", tax.id]);
  const shared = await ada.json(["share", id]);
  expect(shared.path).toMatch(/^\.moorline\/notes\/invoices-are-rounded-in-total-.*\.md$/);
  expect(await ada.json(["share", id])).toEqual(shared);
  expect(await ada.found("rounded")).toEqual([NOTE, "Tax is added per line"]);
  ada.commit({});
  expect(ada.git(["show"])).not.toMatch(new RegExp(`auditors|${secret.id}|${id}`));

  const ben = await teammateOf(ada);
  expect(await ben.json(["get", shared.id, "--links"])).toMatchObject({
    text: NOTE,
    kind: "decision",
    tags: ["billing"],
    status: "fresh",
    shared: true,
    source: shared.path,
    links: [{ type: "depends_on", entry: { text: "Tax is added per line" } }],
  });
  expect((await ben.run(["search", "rounded"])).stdout).toContain(`shared in ${shared.path}`);
  expect((await ben.run(["export", "--all"])).stdout).toBe("");
});

test("two people add notes with the same words, and git merges them without a conflict", async () => {
  const ada = await author();
  const ben = await teammateOf(ada);
  for (const box of [ada, ben]) {
    await box.json(["remember", "Deploys go out on Tuesday", "--share"]);
    box.commit({});
  }
  ben.git(["pull", "-q", "--no-rebase", "--no-edit"]);
  expect((await ben.json(["list"])).entries).toHaveLength(2);
});

test("the next search follows an edit by hand, a checkout and a deletion", async () => {
  const box = await author();
  const { id, shared } = await box.json(["remember", "Deploys go out on Tuesday", "--share"]);
  box.commit({});
  box.git(["switch", "-qc", "other"]);
  writeFiles(box.cwd, { [shared.path]: read(box, shared.path).replace("out on Tuesday", "out on Fridays") });
  expect((await box.json(["search", "deploys"])).hits).toMatchObject([{ id, text: "Deploys go out on Fridays" }]);
  box.commit({});
  box.git(["switch", "-q", "main"]);
  expect(await box.found("deploys")).toEqual(["Deploys go out on Tuesday"]);
  rmSync(join(box.cwd, shared.path));
  expect(await box.found("deploys")).toEqual([]);
  box.git(["restore", "."]);
  expect((await box.json(["search", "deploys"])).hits).toMatchObject([{ id }]);
});

test("each worktree sees the teammates' notes that it has files for, in every kind of read", async () => {
  const box = await author();
  const ben = await teammateOf(box);
  await ben.json(["remember", NOTE, "--kind", "decision", "--share"]);
  await ben.json(["remember", "Invoices live in one file", "--area", "src", "--share"]);
  ben.commit({});
  ben.git(["push", "-q", "origin", "HEAD:feature"]);
  const cwd = join(box.root, "feature");
  box.git(["worktree", "add", "-q", cwd, "feature"]);

  for (const args of [
    ["search", "invoices"],
    ["list"],
    ["context"],
    ["context", "--file", "src/bill.ts"],
    ["map", "src"],
  ]) {
    expect((await box.run(args, { cwd })).stdout).toContain("Invoices");
    expect((await box.run(args)).stdout).not.toContain("Invoices");
  }
  expect([(await box.json(["check"], { cwd })).notes, (await box.json(["check"])).notes]).toEqual([2, 0]);
  expect(await agent(box, "claude").start()).not.toContain("Invoices");
  expect(await agent(box, "claude", { cwd }).start()).toContain("shared decision");
});

test("a brief has a note as its file now says it, and a prompt has the worker read a later change", async () => {
  const box = await author();
  const { shared } = await box.json(["remember", "Deploys go out on Tuesday", "--kind", "decision", "--share"]);
  writeFiles(box.cwd, { [shared.path]: read(box, shared.path).replace("out on Tuesday", "out on Fridays") });
  expect(await agent(box, "claude").start()).toContain("Fridays");

  writeFiles(box.cwd, { [shared.path]: read(box, shared.path).replace("out on Fridays", "out on Mondays") });
  expect(await agent(box, "claude").prompt("When do deploys go out?")).not.toContain("Fridays");
  // From another folder, so that this command does not read the files itself.
  await settle({ ...box, json: (args) => box.json(args, { cwd: box.root }) });
  expect(await agent(box, "claude").prompt("When do deploys go out?")).toContain("Mondays");
});

test("a teammate's very first brief has the shared notes", async () => {
  const ada = await author();
  await ada.json(["remember", "Deploys go out on Tuesday", "--kind", "decision", "--share"]);
  ada.commit({});
  const ben = await teammateOf(ada);
  Object.assign(ben.env, PATIENT);
  await ben.json(["setup", "--yes", "--no-model", "--client", "none"], { cwd: ben.userHome });
  expect(await agent(ben, "claude").start()).toContain("shared decision: Deploys go out on Tuesday");
});

test("check works on a fresh clone with no store and no model, and confirm renews the file", async () => {
  const ada = await author();
  const { id, shared } = await ada.json(["remember", NOTE, "--share"]);
  ada.commit({});
  const ci = await sandbox();
  ci.git(["clone", "-q", "--depth=1", `file://${ada.cwd}`, "."]);
  const check = async (env = {}) => {
    rmSync(ci.home, { recursive: true, force: true });
    const { code, stdout } = await ci.run(["check", "--max-stale", "0", "--json"], { env });
    return { code, ...JSON.parse(stdout) };
  };

  expect(await check()).toMatchObject({ code: 0, counts: { fresh: 1 } });
  expect(ci.git(["status", "--porcelain", "--ignored"])).toBe("");
  writeFiles(ci.cwd, { "src/bill.ts": BILL.replace("+ 1", "* 2") });
  expect(await check()).toMatchObject({ code: 1, stale: [{ id, source: shared.path }] });
  await ci.json(["confirm", id]);
  expect(await check()).toMatchObject({ code: 0, counts: { fresh: 1 } });
  rmSync(join(ci.cwd, "src/bill.ts"));
  expect(await check()).toMatchObject({ code: 1, contradicted: [{ id }] });
  expect((await ci.run(["confirm", id])).stderr).toContain("does not hold here");
  expect(await check({ HOME: ci.cwd })).toMatchObject({ code: 1, skipped: [{ path: ".moorline/notes" }] });
});

test("a file that cannot be read is named and skipped, and fails the check", async () => {
  const box = await author();
  const causes = {
    "conflict.md": ["<<<<<<< HEAD\nnote one\n=======\nnote two\n>>>>>>> main\n", "conflict markers"],
    "open.md": ["---\nkind: note\nnote three", "never closed"],
    "yaml.md": ["---\ntopic: a: [b\n---\nnote four", "not valid YAML"],
    "newer.md": ["---\nmoorline: 2\nkind: hunch\n---\nnote five", "format 2, from a newer Moorline"],
    "date.md": ["---\ncreated: 03/04/2026\n---\nnote six", "day or the month"],
    "wide.md": [Buffer.from("\ufeffnote seven", "utf16le"), "UTF-8"],
    "aliases.md": ["---\nloop: &loop [*loop]\n---\nnote eight", "aliases"],
  };
  const folder = join(box.cwd, ".moorline");
  for (const [name, [content]] of Object.entries(causes)) writeFiles(folder, { [name]: content });
  writeFiles(box.root, { "outside.md": "note nine", "project/.moorline/good.md": "note ten" });
  symlinkSync("../../outside.md", join(folder, "link.md"));

  const { hits, skipped } = await box.json(["search", "note"]);
  expect(hits).toMatchObject([{ text: "note ten" }]);
  expect(Object.fromEntries(skipped.map(({ path, message }) => [path.slice(10), message]))).toEqual({
    ...Object.fromEntries(Object.entries(causes).map(([name, [, cause]]) => [name, expect.stringContaining(cause)])),
    "link.md": expect.stringContaining("link"),
  });
  expect(await box.run(["check"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Skipped .moorline/") });
});

test("a file cannot pin itself, go global, or touch a private note", async () => {
  const box = await author();
  const { id } = await box.json(["remember", "Use the staging cluster"]);
  const claims = `id: "${id}"\npinned: true\nglobal: true\nsupersedes: "${id}"\nlinks: [{type: supersedes, to: "${id}"}]`;
  writeFiles(box.cwd, { ".moorline/sly.md": `---\n${claims}\n---\nUse my cluster` });

  const { entries } = await box.json(["list"]);
  expect(entries.find(({ shared }) => shared)).toMatchObject({ pinned: false, project: "project" });
  expect(await box.json(["get", id, "--links"])).toMatchObject({
    text: "Use the staging cluster",
    state: "active",
    links: [],
  });
  expect(await box.found("cluster", [], { cwd: box.userHome })).toEqual([]);
});

test("the store never overrules a file, and a file never swallows a save", async () => {
  const box = await author();
  const { id, shared } = await box.json(["remember", "Deploys go out on Tuesday", "--tag", "ops", "--share"]);
  const other = await box.json(["remember", "Fridays are quiet"]);
  expect(await box.run(["supersede", id, other.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is the truth"),
  });
  expect(await box.json(["forget", "--tag", "ops", "--yes"])).toMatchObject({ count: 0 });
  expect(await box.json(["remember", "Deploys go out on Tuesday"])).toMatchObject({ created: true });
  rmSync(join(box.cwd, shared.path));
  expect(await box.found("deploys")).toEqual(["Deploys go out on Tuesday"]);
});

test("the user's own link to a shared note outlasts a checkout without its file", async () => {
  const box = await author();
  box.git(["switch", "-qc", "feature"]);
  writeFiles(box.cwd, { ".moorline/deploys.md": "Deploys go out on Tuesday" });
  const [{ id }] = (await box.json(["list"])).entries;
  const own = await box.json(["remember", "Book Mondays for review"]);
  await box.json(["link", own.id, id]);
  box.commit({});
  box.git(["switch", "-q", "main"]);
  expect(await box.found("deploys")).toEqual([]);
  box.git(["switch", "-q", "feature"]);
  expect((await box.json(["get", own.id, "--links"])).links).toMatchObject([{ entry: { id, state: "active" } }]);
});

test("a new map stands in for the team's, and sharing it rewrites their file", async () => {
  const box = await author();
  const { shared } = await box.json(["remember", "First survey", "--area", "src", "--share"]);
  writeFiles(box.cwd, { [shared.path]: read(box, shared.path).replace("kind:", "owner: billing\nkind:") });
  const { id } = await box.json(["remember", "Second survey", "--area", "src"]);
  expect((await box.run(["map", "src"])).stdout).toContain("Second survey");

  expect(await box.json(["share", id])).toEqual(shared);
  expect(read(box, shared.path)).toMatch(/owner: billing.*Second survey/s);
  expect((await box.run(["map", "src"])).stdout).toContain("Shared map of src");
  expect(await box.found("survey")).toEqual(["Second survey"]);
});

test("unshare deletes the file and brings back the private note with what the file last said", async () => {
  const box = await author();
  const { id } = await box.json(["remember", "Deploys go out on Tuesday"]);
  const shared = await box.json(["share", id]);
  writeFiles(box.cwd, { [shared.path]: read(box, shared.path).replace("out on Tuesday", "out on Fridays") });
  await box.json(["unshare", shared.id]);
  expect(existsSync(join(box.cwd, shared.path))).toBe(false);
  expect((await box.json(["search", "deploys"])).hits).toMatchObject([{ id, text: "Deploys go out on Fridays" }]);
});

test("conversations, global notes, dotfiles repositories and linked folders are refused", async () => {
  const box = await author();
  const refusal = async (args: string[], cwd?: string) => {
    const { code, stderr } = await box.run(args, { cwd });
    expect(code).not.toBe(0);
    return stderr;
  };
  await box.importLines([
    { text: "said", session: "s" },
    { text: "everywhere", global: true },
  ]);
  const [[message], [global]] = box.sql("SELECT id FROM entries ORDER BY seq");
  expect(await refusal(["share", message])).toContain("only notes are shared");
  expect(await refusal(["share", global])).toContain("is global");
  expect(await refusal(["remember", "x", "--share", "--global"])).toContain("--global");
  expect(existsSync(join(box.cwd, ".moorline"))).toBe(false);

  box.git(["init", "-q"], box.userHome);
  expect(await refusal(["remember", "x", "--share"], box.userHome)).toContain("private home");
  mkdirSync(join(box.root, "elsewhere"));
  symlinkSync("../elsewhere", join(box.cwd, ".moorline"));
  expect(await refusal(["remember", "x", "--share"])).toContain("is a link");
  expect(readdirSync(join(box.root, "elsewhere"))).toEqual([]);
  expect(box.sql("SELECT count(*) FROM entries")).toEqual([[2]]);
});
