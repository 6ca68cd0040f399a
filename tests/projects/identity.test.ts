import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { normaliseRemote } from "../../src/store/projects/aliases.ts";
import { sandbox } from "../support/sandbox.ts";

async function setUp({ inGit = true } = {}) {
  const box = await sandbox();
  if (inGit) box.commit({ "lib/a.txt": "a" });
  await box.json(["remember", "the marker note"]);
  const at = (path: string) => join(box.root, path);
  const sees = async (cwd: string, env = {}) =>
    (await box.found("marker", [], { cwd, env })).includes("the marker note");
  return { ...box, at, sees };
}

test("a worktree, a subfolder, a symlink and a clone are the same project", async () => {
  const { git, at, sees, cwd } = await setUp();
  git(["worktree", "add", "-q", at("tree")]);
  git(["clone", "-q", cwd, at("clone")]);
  symlinkSync(cwd, at("link"));
  for (const place of ["tree", "tree/lib", "project/lib", "link", "clone"])
    expect([place, await sees(at(place))]).toEqual([place, true]);
});

test("unrelated folders with one name stay apart, whatever GIT_DIR says", async () => {
  const { at, commit, json, found, sees, cwd } = await setUp();
  for (const owner of ["a", "b"])
    await json(["remember", `owned by ${owner}`], { cwd: commit({ [owner]: owner }, at(`${owner}/api`)) });

  expect(await found("owned", [], { cwd: at("b/api") })).toEqual(["owned by b"]);
  expect(await found("owned", ["--project", "api"])).toEqual(["owned by a"]);
  expect(await sees(at("a/api"), { GIT_DIR: join(cwd, ".git") })).toBe(false);
  expect((await json(["project", "list"])).projects.map(({ name }) => name)).toEqual(["api", "api-2", "project"]);
});

test("a project survives a rename and a new remote, and a shallow clone of that remote joins it", async () => {
  const { git, at, sees, cwd } = await setUp();
  git(["clone", "-q", "--depth=1", `file://${cwd}`, at("shallow")]);
  git(["remote", "set-url", "origin", "https://example.invalid/Team/app"], at("shallow"));
  git(["remote", "add", "origin", "git@example.invalid:team/app.git"]);
  renameSync(cwd, at("renamed"));

  expect(await sees(at("renamed"))).toBe(true);
  expect(await sees(at("shallow"))).toBe(true);
});

test("a shared root commit joins two places only once the older is gone", async () => {
  const { at, sees, cwd } = await setUp();
  cpSync(cwd, at("from-template"), { recursive: true });
  expect(await sees(at("from-template"))).toBe(false);
  rmSync(cwd, { recursive: true });
  expect(await sees(at("from-template"))).toBe(true);
});

test("an unrelated repository at an old path starts afresh", async () => {
  const { commit, sees, cwd } = await setUp();
  rmSync(cwd, { recursive: true });
  expect(await sees(commit({ other: "other" }))).toBe(false);
});

test("a plain folder keeps its memory after git init", async () => {
  const { commit, git, at, sees, cwd } = await setUp({ inGit: false });
  mkdirSync(at("elsewhere"));
  expect(await sees(at("elsewhere"))).toBe(false);
  commit({ "a.txt": "a" });
  git(["worktree", "add", "-q", at("tree")]);
  expect([await sees(at("tree")), await sees(cwd)]).toEqual([true, true]);
});

test("projects can be renamed and merged, and global notes are seen from all", async () => {
  const { at, json, run, found, sees } = await setUp();
  mkdirSync(at("other"));
  await json(["remember", "marker from the other"], { cwd: at("other") });
  await json(["remember", "marker for all", "--global"]);
  expect((await found("marker", [], { cwd: at("other") })).sort()).toEqual(["marker for all", "marker from the other"]);

  expect((await run(["project", "rename", "other", "project"])).stderr).toContain("already called");
  await json(["project", "rename", "other", "second"]);
  expect(await json(["project", "merge", "second", "project"])).toMatchObject({ moved: 1 });
  expect(await found("marker")).toHaveLength(3);
  expect(await sees(at("other"))).toBe(true);
  expect(await run(["search", "x", "--project", "second"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("project list"),
  });
});

test.each([
  "git@example.invalid:team/app.git",
  "ssh://git@example.invalid:2222/team/app",
  "https://user:pass@Example.invalid/team/app.git/",
])("%s is one remote, without its credentials", (url) => {
  expect(normaliseRemote(url, "/")).toBe("example.invalid/team/app");
});

test("a read in a folder with no project does not wait for a writer", async () => {
  const { home, at, found } = await setUp();
  mkdirSync(at("elsewhere"));
  using writer = new Database(join(home, "memory.sqlite3"));
  writer.run("PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE");
  expect(await found("marker", ["--all-projects"], { cwd: at("elsewhere") })).toEqual(["the marker note"]);
});
