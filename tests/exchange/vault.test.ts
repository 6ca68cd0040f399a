import { expect, test } from "bun:test";
import { appendFileSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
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

const pathOf = (vault: string, id: string) => Object.keys(pagesOf(vault)).find((path) => path.includes(id.slice(0, 8)));

test("an edited page is neither replaced nor deleted, and is named until it is moved", async () => {
  const box = await sandbox();
  const vault = join(box.root, "vault");
  const ids: string[] = [];
  for (const text of ["Edited", "Edited and gone", "Untouched", "Linked"]) {
    ids.push((await box.json(["remember", `${text}\nfirst`])).id);
  }
  await box.json(["export", "--vault", vault]);
  const [edited, gone, untouched, linked] = ids.map((id) => pathOf(vault, id));
  for (const path of [edited, gone]) appendFileSync(join(vault, path), "My remark\n");
  rmSync(join(vault, linked));
  symlinkSync(join(writeFiles(box.root, { "thesis.md": "years of work" }), "thesis.md"), join(vault, linked));
  await box.json(["revise", ids[0], "Edited\nsecond"]);
  await box.json(["forget", ids[1]]);
  await box.json(["revise", ids[2], "Untouched\nsecond"]);
  const added = `project/notes/New ${(await box.json(["remember", "New"])).id.slice(0, 8)}.md`;
  writeFiles(vault, { [added]: "mine" });
  const before = pagesOf(vault);

  expect((await box.json(["export", "--vault", vault])).kept).toEqual([
    { path: gone, reason: "orphaned" },
    { path: edited, reason: "edited" },
    { path: linked, reason: "edited" },
    { path: added, reason: "added" },
  ]);
  const { stdout } = await box.run(["export", "--vault", vault]);
  for (const path of [edited, gone, added]) {
    expect(stdout).toContain(path);
    expect(pagesOf(vault)[path]).toBe(before[path]);
  }
  expect(pagesOf(vault)[untouched]).toContain("second");
  expect(readFileSync(join(box.root, "thesis.md"), "utf8")).toBe("years of work");

  for (const path of [edited, gone, linked, added]) rmSync(join(vault, path));
  expect(await box.json(["export", "--vault", vault])).toMatchObject({ pages: 5, kept: [] });
  expect(pagesOf(vault)[edited]).toContain("second");
});

test.each(["in place", "copied"])("edits are kept in a vault of 0.1.0, which has no hashes: %s", async (how) => {
  const box = await sandbox();
  const vault = join(box.root, "vault");
  const ids: string[] = [];
  for (const text of ["Edited", "Revised", "Purged", "Has <b>tags</b>"])
    ids.push((await box.json(["remember", text])).id);
  await box.json(["export", "--vault", vault]);
  const [edited, revised, purged, tagged] = ids.map((id) => pathOf(vault, id));
  writeFiles(vault, { [tagged]: pagesOf(vault)[tagged].replace("escaped: true\n", "").replaceAll("&#60;", "<") });
  const mark = () => writeFileSync(join(vault, ".moorline-vault"), Object.keys(pagesOf(vault)).join("\n"));
  mark();
  appendFileSync(join(vault, edited), "My remark\n");
  // A copy's mark may be newer than every page.
  if (how === "copied") mark();
  await box.json(["revise", ids[1], "Reworded"]);
  await box.json(["forget", ids[2], "--purge", "--yes"]);

  for (let run = 0; run < 2; run++) {
    expect((await box.json(["export", "--vault", vault])).kept).toEqual([{ path: edited, reason: "edited" }]);
  }
  const pages = pagesOf(vault);
  expect(pages[edited]).toContain("My remark");
  expect([pages[revised], pages[purged]]).toEqual([undefined, undefined]);
  expect(pages[tagged]).not.toContain("<b>");
});

const HOSTILE = "<script>go()</script> ![a](https://example.com/a.png) ![[Other]] [b](javascript:go()) \u202e";
const ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b";

test("text stays text in every part of a vault, code stays as written, and the notes import back", async () => {
  const box = await sandbox();
  const code = "```html\n<script>if (a && b) go()</script>\n```";
  const text = `${HOSTILE} ${ESCAPES}\nA \`List<T>\` &lt; \\<i>\n\n${code}`;
  await box.importLines([
    { text, topic: HOSTILE, author: HOSTILE, source: HOSTILE, tags: ["<img src=x>"] },
    { text: "```\nNever closed", session: HOSTILE, speaker: HOSTILE },
    { text: "```\n<img src=x>\n```", session: HOSTILE },
  ]);
  const { id } = await box.json(["remember", `Old ${HOSTILE}`]);
  await box.json(["revise", id, "New"]);
  await box.json(["link", id, (await box.json(["remember", "Other"])).id, "--reason", HOSTILE]);
  await box.json(["fact", "add", HOSTILE, "has", `\`a|${HOSTILE}\``]);
  const vault = join(box.root, "vault");
  await box.json(["export", "--vault", vault]);

  for (const [path, page] of Object.entries(pagesOf(vault))) {
    expect(path + page).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
    expect(Bun.markdown.html(page)).not.toMatch(/<script|<img|<i>|href="javascript/);
    expect(page).not.toContain("![");
  }
  expect(Object.values(pagesOf(vault)).join()).toContain(`\`List<T>\` &#38;lt; &#92;&#60;i>\n\n${code}`);
  const reader = await sandbox();
  await reader.json(["import", vault]);
  expect(reader.sql("SELECT text FROM entries").flat()).toContain(text);
});

test("a shared note's file is escaped only if viewing it would load or run something, and reads back the same", async () => {
  const box = await sandbox();
  box.commit({ "README.md": "" });
  const texts = ["Return a List<string>, as in ![the sketch](docs/a.png)", `Never ${HOSTILE} ${ESCAPES}`];
  for (const text of texts) await box.json(["share", (await box.json(["remember", text])).id]);
  const files = Object.values(pagesOf(join(box.cwd, ".moorline/notes"))).join();
  expect(files).toContain(texts[0]);
  expect(files).not.toMatch(/<script|!\[a|[^\P{Cc}\n]|\p{Bidi_Control}/u);
  const teammate = await sandbox();
  const { entries } = await teammate.json(["list"], { cwd: box.cwd });
  expect(entries.map(({ text }) => text).sort()).toEqual(texts.sort());
});
