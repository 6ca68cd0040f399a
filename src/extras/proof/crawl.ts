import { count } from "../../base/text.ts";
import type { Answer, App } from "./app.ts";
import type { Crawl } from "./contract.ts";
import { type Check, checkFrom } from "./result.ts";

const CRAWL_SECONDS = 60;
const REFERENCES = {
  href: "a[href], area[href], link[href][rel~=stylesheet], link[href][rel~=icon], link[href][rel~=modulepreload]",
  src: "img[src], script[src], iframe[src], source[src], video[src], audio[src]",
};
const ENTITIES: Record<string, string> = { amp: "&", quot: '"', apos: "'", lt: "<", gt: ">" };

/** Follows the links and resources in the HTML as it is served, breadth first. Those that lead elsewhere are left alone. */
export async function crawl(app: App, plan: Crawl, progress: (message: string) => void): Promise<Check[]> {
  // Each address, with the page that first named it.
  const found = new Map<string, string | undefined>(
    plan.start.map((path) => [new URL(path, app.origin).href, undefined]),
  );
  const until = performance.now() + CRAWL_SECONDS * 1000;
  const cookies = new Map<string, string>();
  const broken: Check[] = [];
  let asked = 0;
  let answered = 0;
  for (const [address, referrer] of found) {
    if (asked >= plan.limit || performance.now() > until) break;
    const name = app.nameOf(address);
    progress(`Crawling ${name}`);
    const answer = await app.ask(address, { cookies });
    asked++;
    if (typeof answer === "string" || answer.status >= 400) {
      const fault = typeof answer === "string" ? answer : `it answered ${answer.status}`;
      const details = [fault, ...(referrer ? [`linked from ${referrer}`] : [])];
      if (app.withoutIgnored([`${name}: ${fault}`]).length > 0) broken.push(checkFrom("crawl", name, details, ""));
      continue;
    }
    answered++;
    for (const url of referencesIn(answer)) {
      const isWanted = app.owns(url) && !plan.skip.some((start) => url.pathname.startsWith(start));
      if (isWanted) found.getOrInsert(url.href, name);
    }
  }
  const left = found.size - asked;
  const remark = left > 0 ? `stopped at its limit, with ${left} more found` : "all that the pages link to was tried";
  const summary = checkFrom("crawl", `${count(answered, "address", "addresses")} answered`, [], remark);
  if (answered > 0) return [...broken, summary];
  return broken.length > 0 ? broken : [{ ...summary, outcome: "untested", details: ["every fault is ignored"] }];
}

function referencesIn({ url, type, text }: Answer): URL[] {
  if (!/^(?:text\/html|application\/xhtml)/i.test(type)) return [];
  const written: string[] = [];
  let base: URL | null = null;
  const rewriter = new HTMLRewriter().on("base[href]", {
    element(element) {
      base ??= URL.parse(decoded(element.getAttribute("href")), url.href);
    },
  });
  for (const [attribute, selector] of Object.entries(REFERENCES)) {
    rewriter.on(selector, { element: (element) => void written.push(decoded(element.getAttribute(attribute))) });
  }
  rewriter.transform(text);
  return written.flatMap((reference) => URL.parse(reference.replace(/#.*/s, ""), (base ?? url).href) ?? []);
}

/** The rewriter gives attributes as they were written. These are the entities that template engines emit. */
function decoded(attribute: string | null): string {
  return (attribute ?? "").replace(/&(?:#(x[\da-f]{1,4}|\d{1,5})|(\w+));/gi, (whole, number?: string, name = "") =>
    number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES[name] ?? whole),
  );
}
