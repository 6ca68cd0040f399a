import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { snapshot } from "../agents/machine.ts";
import { EXECUTABLE, type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

function writeHook(folder: string, name: string, text: string, mode = 0o755) {
  const path = join(writeFiles(folder, { [name]: text }), name);
  chmodSync(path, mode);
  return path;
}

test.each([".git/hooks", "my hooks"])(
  "hooks in %s refresh the index, and the existing ones still run",
  async (place) => {
    const box = await sandbox({ env: { MOORLINE_HOME: join(tempFolder(), "it's $home") } });
    box.commit({ "a.txt": "first", ".gitignore": "my hooks" });
    if (place !== ".git/hooks") box.git(["config", "core.hooksPath", place]);
    const folder = join(box.cwd, place);
    const own = '#!/usr/bin/env bash\nset -eu\nexec echo "$3" > ../ran\n';
    const path = writeHook(folder, "post-checkout", own);
    const states = async (action: string) => (await box.json(["git-hooks", action])).hooks.map(({ state }) => state);
    expect(await states("install")).toEqual(["added", "added", "added"]);
    expect(await states("install")).toEqual(["unchanged", "unchanged", "unchanged"]);
    const indexed = async () => {
      await box.json(["status", "--wait"]);
      return box.found("first second");
    };

    box.git(["checkout", "-qb", "side"]);
    expect(readFileSync(join(box.root, "ran"), "utf8")).toBe("1\n");
    box.commit({ "a.txt": "second" });
    expect(await indexed()).toEqual(["second"]);
    box.git(["checkout", "-q", "main"]);
    expect(await indexed()).toEqual(["first"]);
    box.git(["merge", "-q", "side"]);
    expect(await indexed()).toEqual(["second"]);

    expect(await states("remove")).toEqual(["removed", "removed", "removed"]);
    expect(readFileSync(path, "utf8")).toBe(own);
    expect(existsSync(join(folder, "post-commit"))).toBe(false);
  },
);

test("a hook in another language, or switched off, is left as it is", async () => {
  const box = await sandbox();
  box.commit({ "a.txt": "text" });
  const python = writeHook(join(box.cwd, ".git/hooks"), "post-commit", "#!/usr/bin/env python3\nprint(1)\n");
  writeHook(join(box.cwd, ".git/hooks"), "post-merge", "#!/bin/sh\n", 0o644);
  const { code, stdout, stderr } = await box.run(["git-hooks", "install"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^left .*shell script.*\nleft .*switched off.*\nadded /);
  expect(stderr).toContain("index --background");
  expect(readFileSync(python, "utf8")).not.toContain("moorline");
});

/** Rewrites a repository's hooks as version 0.1.0 wrote them, which also kept no list of them. */
function asReleased(box: Sandbox, repository: string) {
  for (const name of ["post-commit", "post-merge", "post-checkout"]) {
    const path = join(repository, ".git/hooks", name);
    writeFileSync(path, readFileSync(path, "utf8").replace(/(BUN_\w+= )+/, ""));
  }
  rmSync(join(box.home, "git-hook-folders"));
}

test("uninstall takes the hooks out of every repository, and leaves the user's own as they were", async () => {
  const box = await sandbox();
  const [old, unused, shared] = ["old", "unused", "shared"].map((name) =>
    box.commit({ a: name }, join(box.root, name)),
  );
  box.git(["config", "core.hooksPath", "../all hooks"], shared);
  writeHook(join(old, ".git/hooks"), "post-commit", "#!/bin/sh\necho mine", 0o750);
  const folders = [join(old, ".git/hooks"), join(unused, ".git/hooks"), join(box.root, "all hooks")];
  mkdirSync(folders[2]);
  const before = folders.map((folder) => snapshot(folder));
  await box.json(["git-hooks", "install"], { cwd: old });
  asReleased(box, old);
  box.commit({ b: "more" }, old);
  for (const cwd of [unused, shared]) await box.json(["git-hooks", "install"], { cwd });

  expect((await box.json(["uninstall", "--client", "cursor"])).git_hooks).toEqual([]);
  expect((await box.json(["uninstall", "--dry-run"])).git_hooks).toHaveLength(9);
  expect((await box.json(["uninstall"])).git_hooks).toHaveLength(9);
  expect(folders.map((folder) => snapshot(folder))).toEqual(before);
});

test("doctor notices a hook of version 0.1.0, and setup brings it up to date", async () => {
  const box = await sandbox();
  box.commit({ "a.txt": "text" });
  await box.json(["git-hooks", "install"]);
  const current = snapshot(join(box.cwd, ".git/hooks"));
  asReleased(box, box.cwd);
  expect((await box.run(["doctor"])).stdout).toMatch(/WARN +git hooks +out of date/);
  expect((await box.run(["setup", "--check", "--client", "none"])).code).toBe(1);
  await box.json(["setup", "--no-model", "--client", "none"]);
  expect(snapshot(join(box.cwd, ".git/hooks"))).toEqual(current);
  expect((await box.run(["doctor"])).stdout).not.toContain("git hooks");
});

test("a leftover hook neither makes a deleted home anew, nor fails git once the program is gone", async () => {
  const executable = join(tempFolder(), "moorline");
  copyFileSync(EXECUTABLE, executable);
  const box = await sandbox({ executable });
  box.commit({ "a.txt": "text" });
  await box.json(["git-hooks", "install"]);
  asReleased(box, box.cwd);
  rmSync(box.home, { recursive: true });
  box.commit({ "a.txt": "more" });
  expect(existsSync(box.home)).toBe(false);
  rmSync(executable);
  // Git takes the status of post-checkout as its own, and `git` throws on a failure.
  box.git(["checkout", "-qb", "side"]);
  expect(box.git(["branch", "--show-current"])).toBe("side");
});
