// Version 0.1.0 listed a vault's pages without hashes, so an edit there has to be told by other signs.
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseFrontMatter } from "../front-matter.ts";
import { fromInert } from "../inert.ts";
import type { Page } from "./folder.ts";
import { hashOfPage, type Listing, MARK, UNKNOWN } from "./mark.ts";

/** The time that ends a turn's heading or a line of history, which 0.1.0 wrote in UTC. */
const TIME = /^((?:###|- Version) .*), \d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*(?: \S+)?$/gm;
/** The day in a page's name, which 0.1.0 also wrote in UTC. */
const DAY_IN_LINK = /\[\[\d{4}-\d\d-\d\d /g;
/** Headings, links and facts, which come and go with the rest of the store. */
const LISTING_LINE = /^(?:## \w+|- [a-z ]*\[\[[^\]]*\w{8}\]\](?:[a-z ]* this)?(?:: .*)?|\| .* \|)?$/;

/** Gives each page that has no hash the hash of its file if that is unedited, and `UNKNOWN` if in any doubt. */
export function fillInHashes(folder: string, listing: Listing, allPages: () => Page[]): void {
  const unhashed = [...listing].filter(([, hashes]) => hashes.length === 0);
  if (unhashed.length === 0) return;
  const exportedAt = statSync(join(folder, MARK)).mtimeMs;
  const pages = new Map(allPages().map((page) => [keyOf(page.path), page]));
  for (const [path, hashes] of unhashed) {
    const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
    const bytes = stats?.isFile() ? readFileSync(join(folder, path)) : undefined;
    // An export writes the mark last, so a newer file was touched since. No program can set a file's `ctime` back.
    const isOlder = stats !== undefined && Math.max(stats.mtimeMs, stats.ctimeMs) <= exportedAt;
    const isOurs = bytes && isUnedited(bytes.toString(), pages.get(keyOf(path))?.render(), isOlder);
    hashes.push(isOurs ? hashOfPage(bytes) : UNKNOWN);
  }
}

/** Identifies a page by the id at the end of its name, since the rest changes with the note's wording. */
function keyOf(path: string): string {
  return / ([0-9a-f]{8})\.md$/.exec(path)?.[1] ?? path;
}

/**
 * Compares a file with a fresh rendering of its page. Its times alone are not enough, as copying a vault resets them.
 */
function isUnedited(file: string, fresh: string | undefined, isOlder: boolean): boolean {
  if (fresh === undefined) return isOlder;
  const before = partsOf(file);
  const now = partsOf(fresh);
  if (!before || !now) return false;
  if (Bun.deepEquals(before, now)) return true;
  // The note has changed since. Its earlier wordings are quoted in its history.
  const known = new Set(now.lines.flatMap((line) => [line, line.replace(/^ {2}> ?/, "")]));
  const hasKnownFields = before.data.updated !== now.data.updated || Bun.deepEquals(before.data, now.data);
  return isOlder && hasKnownFields && before.lines.every((line) => known.has(line) || LISTING_LINE.test(line));
}

function partsOf(page: string): { data: Record<string, unknown>; lines: string[] } | undefined {
  try {
    const { data, body } = parseFrontMatter(page);
    // A project's page has no front matter to say that it is escaped.
    const text = page.startsWith("---") ? body : fromInert(body);
    return {
      data,
      lines: text
        .replace(TIME, "$1")
        .replace(DAY_IN_LINK, "[[")
        .split(/\r\n?|\n/),
    };
  } catch {
    return undefined;
  }
}
