import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { sitePages } from "../../scripts/site/pages.ts";
import { listedPages } from "../../src/app/dashboard/manual.ts";
import { manualSearch } from "../../src/app/dashboard/page/panels/help/search.ts";
import { launchBrowser, newPage } from "../dashboard/browser.ts";
import { browserTest } from "../dashboard/driving.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const ROOT = join(import.meta.dir, "../..");
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const out = tempFolder();
const build = (...args: string[]) => Bun.$`${process.execPath} scripts/site.ts ${args}`.cwd(ROOT).quiet().nothrow();

/** Serves the site under a sub-path, as GitHub Pages does for a repository. */
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch({ url }) {
    const path = /^\/sub\/path\/(.*)/.exec(new URL(url).pathname)?.[1]?.replace(/(^|\/)$/, "$1index.html");
    const file = path && Bun.file(join(out, decodeURI(path)));
    return file && (await file.exists()) ? new Response(file) : new Response("", { status: 404 });
  },
});
const site = `${server.url}sub/path/`;
let browser: Promise<Browser> | undefined;

async function visit(path: string, options = {}) {
  browser ??= launchBrowser();
  const { page, faults } = await newPage(await browser, site, options);
  page.on("response", (response) => response.ok() || faults.push(`Missing ${response.url()}`));
  await page.goto(site + path);
  return { page, faults };
}

beforeAll(async () => {
  const built = await build("--out", out, "--url", `${server.url}release`);
  expect(built.exitCode, built.stderr.toString()).toBe(0);
});

afterAll(async () => {
  await (await browser)?.close();
  await server.stop(true);
});

browserTest(
  "every page can be reached and fits a phone, no link or anchor is dead, and no other host is asked",
  async () => {
    const { page, faults } = await visit("index.html", PHONE);
    const pages = new Set([page.url()]);
    const [linked, existing] = [new Set<string>(), new Set<string>()];
    for (const address of pages) {
      await page.goto(address);
      const { links, ids, overflow, brokenImages } = await page.evaluate(() => ({
        links: [...document.links].filter((link) => link.target !== "_blank").map((link) => link.href),
        ids: [...document.querySelectorAll("[id]")].map((element) => encodeURI(element.id)),
        overflow: document.documentElement.scrollWidth - innerWidth,
        brokenImages: [...document.images].filter((image) => image.naturalWidth === 0).length,
      }));
      expect([overflow > 0, brokenImages, new Set(ids).size], address).toEqual([false, 0, ids.length]);
      for (const target of [address, ...ids.map((id) => `${address}#${id}`)]) existing.add(target);
      for (const link of links) {
        linked.add(link);
        if (link.startsWith(site)) pages.add(link.split("#")[0]);
      }
    }
    expect([...linked.difference(existing), ...faults]).toEqual([]);
    expect(pages.size).toBe([...new Bun.Glob("**/*.html").scanSync(out)].length);
    expect(pages.size).toBeGreaterThan(listedPages(ROOT).length);
  },
);

browserTest("the search is worked by keys, and leads to the heading", async () => {
  const { page, faults } = await visit("docs/");
  await page.keyboard.press("/");
  await page.keyboard.type("<b>xyzzy");
  await page.getByText("No page has all of those words").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.type("git-hooks remove");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site}docs/reference.html#git-hooks-remove`);
  const [heading, header] = await Promise.all([":target", "header"].map((name) => page.locator(name).boundingBox()));
  expect(heading.y).toBeWithin(header.height, 200);
  expect(faults).toEqual([]);
});

browserTest("on a phone with no scripts, the menu has the contents page's order", async () => {
  const { page } = await visit("", { ...PHONE, javaScriptEnabled: false });
  const links = page.locator("#Pages a");
  const titles = listedPages(ROOT).map(({ title }) => title);
  expect(await links.allTextContents()).toEqual(["Overview", "Contents", ...titles]);
  expect(await links.last().isVisible()).toBe(false);
  await page.getByRole("button", { name: "Menu" }).tap();
  await links.last().tap();
  await page.waitForURL((url) => url.href !== site);
  expect(await page.title()).toStartWith(titles.at(-1));
});

test("the site's installer knows the release's address", async () => {
  expect(await (await fetch(`${site}install.sh`)).text()).toContain(`stamped_url='${server.url}release'`);
});

test("a folder that holds something else is not emptied", async () => {
  const folder = writeFiles(tempFolder(), { "thesis.txt": "mine" });
  expect((await build("--out", folder)).stderr.toString()).toContain("Name another folder");
  expect(readdirSync(folder)).toEqual(["thesis.txt"]);
});

function manualOf(text: string, contents = "## Guide\n\n1. [A & B](guide/a.md): the first\n") {
  const files = { "README.md": "# Top", "docs/README.md": contents, "docs/guide/a.md": text, "src/a.ts": "" };
  return sitePages(writeFiles(tempFolder(), files), "https://example.com/files");
}

test("a page in a subfolder has GitHub's anchors, and links to the front page and the source", () => {
  const text = [
    "# A\n## `max_size` & `--é`\n## A\n<!-- hidden -->\n```\n<!-- shown -->\n```",
    "[1](#max_size----é) [2](#a-1) [3](../../README.md#top) [4](../../src/a.ts)",
  ];
  const html = manualOf(text.join("\n")).get("docs/guide/a.html");
  for (const part of ['"../../index.html#top"', '"https://example.com/files/src/a.ts"', "A &amp; B", "-- shown --"])
    expect(html).toContain(part);
  expect(html).not.toContain("-- hidden --");
});

test("a dead link, an outside image or a wrong contents page stops the build, and is named", () => {
  expect(() => manualOf("[b](b.md)")).toThrow("docs/guide/a.md: docs/guide/b.md");
  expect(() => manualOf("[b](#gone)")).toThrow("docs/guide/a.md#gone");
  expect(() => manualOf("![b](https://example.com/badge.svg)")).toThrow("example.com/badge.svg");
  expect(() => manualOf("", "- [B](b.md)")).toThrow("lists b.md, which does not exist");
  expect(() => manualOf("", "- [A](guide/a.md)\n- [A](guide/a.md)")).toThrow("twice");
});

test("the search takes other forms, half-typed words and questions, and puts headings first", () => {
  const text =
    "# A\n## Intro\nUpgrades are rare. Upgrade at will.\n## Upgrading\nThe store is kept.\n## Table\n|A|store|\n|-|-|";
  const search = manualSearch(JSON.parse(manualOf(text).get("search.json") as string));
  const anchors = (query: string) => search(query).map(({ anchor }) => anchor);
  for (const query of ["upgraded", "UPGR", "how do I upgrade?"]) expect(anchors(query)).toEqual(["upgrading", "intro"]);
  expect([anchors("upgrade store"), anchors(" ?")]).toEqual([["upgrading"], []]);
  expect(anchors("table store")).toEqual(["table"]);
  expect(search("kept")).toMatchObject([{ label: "A & B › Upgrading", excerpt: ["The store is ", "kept", "."] }]);
});
