import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

function pagesOf(cwd: string): Record<string, string> {
  const paths = [...new Bun.Glob("**/*").scanSync({ cwd })].sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(cwd, path), "utf8")]));
}

test("a vault has a page for each note and conversation, with history, facts and wiki links that all resolve", async () => {
  const box = await sandbox();
  const { id } = await box.json(["remember", "We use MySQL", "--kind", "decision", "--tag", "data store"]);
  await box.json(["revise", id, "We use Postgres"]);
  const awkward = await box.json(["remember", "../[[a]] #b | c: 認証?"]);
  await box.json(["link", awkward.id, id, "--type", "depends_on"]);
  await box.json(["fact", "add", "api", "runs on", "Node | 22", "--entry", id]);
  await box.importLines(["Which one?", "That one."].map((text) => ({ text, session: "s", created_at: "2026-03-31" })));
  const vault = join(box.root, "vault");

  expect(await box.json(["export", "--vault", vault])).toMatchObject({ pages: 4 });
  const pages = pagesOf(vault);
  const name = `We use Postgres ${id.slice(0, 8)}`;
  const decision = pages[`project/decisions/${name}.md`];
  expect(Bun.YAML.parse(decision.split("---\n")[1])).toMatchObject({ id, tags: ["data-store"] });
  expect(decision).toMatch(/Version 2.*We use Postgres.*Version 1.*We use MySQL/s);
  expect(pages[`project/notes/a b c 認証 ${awkward.id.slice(0, 8)}.md`]).toContain(`depends on [[${name}]]`);
  expect(pages["project/project.md"]).toContain("| Node \\| 22 |");
  expect(Object.entries(pages).find(([path]) => path.includes("conversations/2026-03-31"))[1]).toMatch(/Which.*That/s);
  const linked = [...pages["project/project.md"].matchAll(/\[\[(.*?)\]\]/g)].map(([, target]) => target);
  expect(new Set([...linked, "project"])).toEqual(new Set(Object.keys(pages).map((path) => basename(path, ".md"))));
});

test("a second export replaces its own pages, and keeps what the user added", async () => {
  const box = await sandbox();
  const vault = writeFiles(join(box.root, "vault"), { ".obsidian/app.json": "{}" });
  const { id } = await box.json(["remember", "Soon gone", "--kind", "gotcha"]);
  await box.json(["export", "--vault", vault]);
  writeFiles(vault, { "project/mine.md": "mine" });
  await box.json(["forget", id, "--purge", "--yes"]);
  const kept = await box.json(["remember", "Stays"]);
  await box.json(["export", "--vault", vault]);

  expect(Object.keys(pagesOf(vault))).toEqual([
    ...["project/mine.md", `project/notes/Stays ${kept.id.slice(0, 8)}.md`, "project/project.md"],
  ]);
  expect(readFileSync(join(vault, ".obsidian/app.json"), "utf8")).toBe("{}");
});

test("a folder that no export marked is left alone, and a mark cannot reach outside its folder", async () => {
  const box = await sandbox();
  await box.json(["remember", "A note"]);
  const folder = writeFiles(join(box.root, "documents"), { "thesis.md": "years of work" });
  expect(await box.run(["export", "--vault", folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("left alone"),
  });

  const marked = writeFiles(join(box.root, "marked"), { ".moorline-vault": "../documents/thesis.md" });
  await box.json(["export", "--vault", marked]);
  expect(pagesOf(folder)).toEqual({ "thesis.md": "years of work" });
});
