import { dirname, relative } from "node:path";
import { description, version } from "../../package.json";
import type { ListedPage } from "../../src/app/dashboard/manual.ts";
import type { Passage } from "../../src/app/dashboard/wire.ts";

export interface SitePage extends ListedPage {
  /** From the site's root. */
  path: string;
  html: string;
  passages: Passage[];
}

/** Has the browser enforce that the site asks nothing of any other host. */
const POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'";

const { escapeHTML } = Bun;

/** A whole page. Every address in it is relative, so the site works in any folder of any host. */
export function layout(page: SitePage, pages: SitePage[]): string {
  const to = (path: string): string => encodeURI(relative(dirname(page.path), path));
  const link = (target: SitePage | undefined, attribute: string): string =>
    target ? `<a href="${to(target.path)}" ${attribute}>${escapeHTML(target.title)}</a>` : "";
  const headings = [...page.html.matchAll(/<h2 id="([^"]*)">/g)].map(([, id]) => id);
  const outline = page.passages
    .filter(({ anchor }) => headings.includes(anchor))
    .map(({ anchor, heading }) => `<a href="#${anchor}">${escapeHTML(heading)}</a>`);
  const contents = [...Map.groupBy(pages, ({ section }) => section)].flatMap(([section, members]) => [
    section && `<h2>${escapeHTML(section)}</h2>`,
    ...members.map((member) => link(member, `aria-current="${member === page && "page"}"`)),
  ]);
  const place = pages.indexOf(page);
  // The ids here have a capital, which no heading's has.
  return `<!doctype html>
<html lang="en" data-theme="light">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="description" content="${escapeHTML(description)}">
<title>${place === 0 ? `Moorline: ${escapeHTML(description)}` : `${escapeHTML(page.title)} · Moorline`}</title>
<link rel="icon" href="${to("icon.svg")}">
<link rel="stylesheet" href="${to("site.css")}">
<script src="${to("browser.js")}"></script>
</head>
<body>
<a class="skip" href="#Text">Skip to the text</a>
<header>
<a class="brand" href="${to("index.html")}"><img src="${to("icon.svg")}" alt="" width="24" height="24">Moorline</a>
<span class="muted version">${version}</span>
<search hidden>
<input type="search" aria-label="Search the manual" placeholder="Search" aria-keyshortcuts="/" autocomplete="off">
<div class="hits" aria-live="polite"></div>
</search>
<button type="button" popovertarget="Pages">Menu</button>
</header>
<div class="columns">
<nav id="Pages" aria-label="Pages" popover>${contents.join("\n")}</nav>
<main id="Text">
<article class="page">
${page.html}</article>
<footer>${link(pages[place - 1], 'rel="prev"')}${link(pages[place + 1], 'rel="next"')}</footer>
</main>
<nav class="outline" aria-label="On this page">${outline.length > 1 ? `<h2>On this page</h2>${outline.join("\n")}` : ""}</nav>
</div>
</body>
</html>
`;
}
