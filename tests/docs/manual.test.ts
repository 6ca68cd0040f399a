import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { generatedPages } from "../../scripts/write-reference.ts";
import { allCommands } from "../../src/app/cli/run.ts";
import { CONTENTS, listedPages } from "../../src/app/dashboard/manual.ts";

const ROOT = join(import.meta.dir, "../..");
const PAGES = [...new Bun.Glob("*.md").scanSync(ROOT), ...new Bun.Glob("docs/**/*.md").scanSync(ROOT)].sort();
const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const prose = (page: string) => read(page).replace(/^```[\s\S]*?^```/gm, "");

function anchorsOf(page: string) {
  return [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("the generated pages are what `bun run docs` writes", async () => {
  for (const [path, text] of Object.entries(await generatedPages())) expect(readFileSync(path, "utf8")).toBe(text);
});

test("every link leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const leads = existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return leads ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the contents page lists every page of the manual", () => {
  const listed = ["README.md", CONTENTS, ...listedPages(ROOT).map(({ file }) => file)];
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual([]);
});

test("every command that the manual shows exists", async () => {
  const known = new Set([
    "hook",
    "help",
    ...Object.values(await allCommands()).flatMap((group) => group.map(({ name }) => name)),
  ]);
  const shown = PAGES.flatMap((page) => [
    ...read(page).matchAll(/(?:^(?:\$ )?|`)moorline ([a-z][a-z-]*)(?: ([a-z]+))?/gm),
  ]);
  const groups = new Set([...known].map((name) => name.split(" ")[0]));
  const unknown = shown.filter(
    ([, first, second]) => !(second ? known.has(first) || known.has(`${first} ${second}`) : groups.has(first)),
  );
  expect(shown.length).toBeGreaterThan(100);
  expect(unknown.map(([text]) => text)).toEqual([]);
});
