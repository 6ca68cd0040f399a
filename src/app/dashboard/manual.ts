// Reads and renders the manual at build time, for the site and for the dashboard's Help.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderMarkdown } from "./markdown.ts";
import type { ManualPage } from "./wire.ts";

export const CONTENTS = "docs/README.md";

export interface ListedPage {
  /** From the repository's root. */
  file: string;
  title: string;
  section: string;
}

/** Where a page's links and images lead. Each `file` is given from the repository's root. */
export interface Destinations {
  link(file: string, anchor: string): string | undefined;
  image?(file: string): string | undefined;
}

const HEADING = /<h(\d)>(.*?)<\/h\1>/gs;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };

/** The pages in the order of the contents page, where a `##` heading is a section and a listed link is a page. */
export function listedPages(root: string): ListedPage[] {
  const pages: ListedPage[] = [];
  let section = "";
  for (const line of read(root, CONTENTS).split("\n")) {
    section = /^## (.+)/.exec(line)?.[1] ?? section;
    const [, title, path] = /^(?:[-*]|\d+\.) +\[(.+?)\]\(([^):#]+\.md)\)/.exec(line) ?? [];
    if (!title || !path) continue;
    const file = join(dirname(CONTENTS), path);
    if (!existsSync(join(root, file))) throw new Error(`${CONTENTS} lists ${path}, which does not exist. Correct it.`);
    if (pages.some((page) => page.file === file)) throw new Error(`${CONTENTS} lists ${path} twice. Remove one.`);
    pages.push({ file, title: title.replaceAll("`", ""), section });
  }
  return pages;
}

export function renderPage(root: string, file: string, destinations: Destinations): string {
  const resolve = (path: string): string => (path ? join(dirname(file), decodeURIComponent(path)) : file);
  const html = renderMarkdown(read(root, file), {
    link(address) {
      const [path = "", anchor = ""] = address.split("#");
      return destinations.link(resolve(path), decodeURIComponent(anchor));
    },
    image: (address) => destinations.image?.(resolve(address)),
  });
  const seen = new Map<string, number>();
  // These are GitHub's anchors, which the pages are written for. Bun's own differ at `_`, `--` and accents.
  return html.replace(HEADING, (_, level: string, inner: string) => {
    const slug = textOf(inner)
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    const earlier = seen.get(slug) ?? 0;
    seen.set(slug, earlier + 1);
    return `<h${level} id="${slug}${earlier ? `-${earlier}` : ""}">${inner}</h${level}>`;
  });
}

/** A rendered page's text, divided at its headings for the search. */
export function passagesOf(html: string): ManualPage["passages"] {
  return [...html.matchAll(/<h\d id="([^"]*)">(.*?)<\/h\d>(.*?)(?=<h\d |$)/gs)].map(
    ([, anchor = "", heading = "", body = ""]) => ({ anchor, heading: textOf(heading), text: textOf(body) }),
  );
}

/** The pages for Help. Images and the repository's other files are not in the executable, so nothing leads to them. */
export function helpPages(root: string): ManualPage[] {
  const pages = listedPages(root);
  const link = (file: string, section: string): string | undefined =>
    pages.some((page) => page.file === file)
      ? `#/help?${new URLSearchParams({ page: nameOf(file), section })}`
      : undefined;
  return pages.map(({ file, title, section }) => {
    const html = renderPage(root, file, { link, image: () => "" }).replace(/<img [^>]*>/g, "");
    return { name: nameOf(file), title, section, html, passages: passagesOf(html) };
  });
}

/** A page's name in an address. */
export function nameOf(file: string): string {
  return file.replace(/^docs\/|\.md$/g, "").toLowerCase();
}

/** A page without its comments, except those that a code block shows. */
function read(root: string, file: string): string {
  return readFileSync(join(root, file), "utf8").replace(/(^```.*?^```)|^<!--.*?-->$/gms, "$1");
}

function textOf(html: string): string {
  return html
    .replace(/<\/t[dh]>/g, " ")
    .replace(/<[^>]*>/g, "")
    .replace(/&(amp|lt|gt|quot);/g, (_, name: string) => ENTITIES[name] ?? "")
    .replace(/\s+/g, " ")
    .trim();
}
