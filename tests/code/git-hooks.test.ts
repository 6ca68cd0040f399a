import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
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
