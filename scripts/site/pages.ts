import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import {
  CONTENTS,
  type ListedPage,
  listedPages,
  nameOf,
  passagesOf,
  renderPage,
} from "../../src/app/dashboard/manual.ts";
import type { Searchable } from "../../src/app/dashboard/page/panels/help/search.ts";
import { layout, type SitePage } from "./layout.ts";
import { SEARCH_INDEX } from "./names.ts";

const FRONT_PAGES: ListedPage[] = [
  { file: "README.md", title: "Overview", section: "" },
  { file: CONTENTS, title: "Contents", section: "" },
];

interface Link {
  from: string;
  file: string;
  anchor: string;
}

/** A page's path in the site, which follows its path in the repository. */
function pathOf(file: string): string {
  return join(file.startsWith("docs/") ? "docs" : "", `${nameOf(file).replace(/(^|\/)readme$/, "$1index")}.html`);
}

/**
 * The pages, their images and the search index, by path. Links to the repository's other files lead to `source`, or
 * become text without one. Throws if a link leads nowhere.
 */
export function sitePages(root: string, source: string): Map<string, string | Blob> {
  const files = new Map<string, string | Blob>();
  const links: Link[] = [];
  const inContents = listedPages(root).filter(({ file }) => !FRONT_PAGES.some((page) => page.file === file));
  const listed = [...FRONT_PAGES, ...inContents];
  const pages = listed.map((page): SitePage => {
    const path = pathOf(page.file);
    const html = renderPage(root, page.file, {
      link(file, anchor) {
        links.push({ from: page.file, file, anchor });
        const fragment = anchor && `#${anchor}`;
        if (listed.some((each) => each.file === file))
          return encodeURI(relative(dirname(path), pathOf(file)) + fragment);
        return source ? `${source}/${encodeURI(file + fragment)}` : undefined;
      },
      image(file) {
        links.push({ from: page.file, file, anchor: "" });
        files.set(file, Bun.file(join(root, file)));
        return encodeURI(relative(dirname(path), file));
      },
    });
    return { ...page, path, html, passages: passagesOf(html) };
  });

  const dead = links.filter((link) => !leadsSomewhere(link, root, pages));
  if (dead.length > 0) {
    const lines = dead.map(({ from, file, anchor }) => `  ${from}: ${file}${anchor && `#${anchor}`}`);
    throw new Error(`These lead to no file or heading of the repository. Correct them:\n${lines.join("\n")}`);
  }
  const index = pages
    .filter(({ file }) => file !== CONTENTS)
    .map(({ path, title, passages }): Searchable => ({ name: path, title, passages }));
  files.set(SEARCH_INDEX, JSON.stringify(index));
  for (const page of pages) files.set(page.path, layout(page, pages));
  return files;
}

function leadsSomewhere({ file, anchor }: Link, root: string, pages: SitePage[]): boolean {
  const page = pages.find((each) => each.file === file);
  if (page) return !anchor || page.passages.some((passage) => passage.anchor === anchor);
  return !file.startsWith("../") && existsSync(join(root, file));
}
