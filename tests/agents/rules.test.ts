import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { applyChange } from "../../src/agents/files.ts";
import { planRules } from "../../src/agents/setup/rules.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { snapshot } from "./machine.ts";

const read = (project: string, name: string) => readFileSync(join(project, name), "utf8");

function run(project: string, action: "write" | "remove") {
  for (const change of planRules(project, action)) applyChange(change);
}

test("the block is added once, and removing it gives back the same bytes", () => {
  const texts = fc.string({ unit: fc.constantFrom("# Title", "é", " ", "\n", "$&"), minLength: 1 });
  fc.assert(
    fc.property(texts, fc.constantFrom("\n", "\r\n"), (lines, newline) => {
      const text = lines.replaceAll("\n", newline);
      const project = writeFiles(tempFolder(), { "AGENTS.md": text });
      const before = snapshot(project);
      run(project, "write");
      expect(read(project, "AGENTS.md")).toStartWith(text);
      expect(read(project, "AGENTS.md")).toContain("`remember`");
      expect(planRules(project, "write")).toEqual([]);
      run(project, "remove");
      expect(snapshot(project)).toEqual(before);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test("an old block is replaced where it stands", () => {
  const project = writeFiles(tempFolder(), {
    "CLAUDE.md": "Before\n<!-- moorline:begin -->\nOutdated\n<!-- moorline:end -->\nAfter\n",
  });
  run(project, "write");
  expect(read(project, "CLAUDE.md")).toMatch(/^Before\n<!-- moorline:begin -->\n## Memory.*end -->\nAfter\n$/s);
});

test("a new CLAUDE.md imports AGENTS.md, which it would otherwise hide from Claude Code", () => {
  const project = writeFiles(tempFolder(), { "AGENTS.md": "Use tabs.\n" });
  run(project, "write");
  expect(read(project, "CLAUDE.md")).toContain("\n@AGENTS.md\n");
});

test("CLAUDE.md as a link to AGENTS.md is one file", () => {
  const project = writeFiles(tempFolder(), { "AGENTS.md": "Use tabs.\n" });
  symlinkSync("AGENTS.md", join(project, "CLAUDE.md"));
  expect(planRules(project, "write").map((change) => change.path)).toEqual([join(project, "AGENTS.md")]);
});

test.each([
  ["a lone marker", (project) => writeFiles(project, { "CLAUDE.md": "<!-- moorline:begin -->\n" }), "markers"],
  ["a link out", (project) => symlinkSync("../outside.md", join(project, "CLAUDE.md")), "leads out"],
  ["a link into .git", (project) => symlinkSync(".git/config", join(project, "CLAUDE.md")), "leads out"],
  ["a folder", (project) => writeFiles(project, { "CLAUDE.md/file": "" }), "cannot be read"],
])("%s in one target changes neither", (_name, spoil, reason) => {
  const root = writeFiles(tempFolder(), { "outside.md": "", "project/AGENTS.md": "", "project/.git/config": "" });
  spoil(join(root, "project"));
  const before = snapshot(root);
  expect(() => run(join(root, "project"), "write")).toThrow(reason);
  expect(snapshot(root)).toEqual(before);
});
