import { isoTime, localMinuteWithZone } from "../../../base/time.ts";
import { anchorOf } from "../../../knowledge/claims/anchors.ts";
import { linksOf } from "../../../knowledge/graph/links.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import { inert, inertLine } from "../inert.ts";
import { escapedPage } from "../markdown.ts";

/** The wiki link to an entry's page, if the vault has one. */
export type WikiLinks = (seq: number | null | undefined) => string | undefined;

export function notePage(store: Store, entry: Entry, linkTo: WikiLinks): string {
  const { id, kind, topic, importance, author, source, branch, state, text } = entry;
  const claims = anchorOf(store, entry)?.claims ?? [];
  const properties = {
    // Obsidian's tags hold no spaces.
    id,
    kind,
    topic,
    tags: entry.tags.map((tag) => tag.replaceAll(" ", "-")),
    importance,
    pinned: entry.pinned || null,
    state: state === "active" ? null : state,
    author,
    source,
    branch,
    commit: entry.git_commit,
    cites: [...new Set(claims.flatMap((claim) => (claim.kind === "unreadable" ? [] : claim.cited)))],
    created: isoTime(entry.created_at),
    updated: isoTime(entry.updated_at),
  };
  const sections = [section("Links", linkLines(store, entry, linkTo)), section("History", historyLines(store, entry))];
  return escapedPage(properties, [inert(text), ...sections.flat()].join("\n\n"));
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [];
}

function linkLines(store: Store, entry: Entry, linkTo: WikiLinks): string[] {
  const links = linksOf(store, entry).flatMap(({ source, target, type, reason }) => {
    const other = linkTo(source === entry.seq ? target : source);
    const verb = type.replace("_", " ");
    if (!other) return [];
    return `- ${source === entry.seq ? `${verb} ${other}` : `${other} ${verb} this`}${reason ? `: ${inertLine(reason)}` : ""}`;
  });
  const successor = linkTo(store.value<number>("SELECT seq FROM entries WHERE id = ?", entry.superseded_by));
  return successor ? [`- superseded by ${successor}`, ...links] : links;
}

/** Newest first. A wording is quoted under the revision that brought it. */
function historyLines(store: Store, entry: Entry): string[] {
  const revisions = revisionsOf(store, entry);
  if (revisions.length < 2) return [];
  const items = revisions.map(({ number, action, author, created_at, content: { text } }, index) => {
    const head = `- Version ${number}: ${action}${author ? ` by ${inertLine(author)}` : ""}, ${localMinuteWithZone(created_at)}`;
    return text === revisions[index - 1]?.content.text ? head : `${head}\n${inert(text).replace(/^/gm, "  > ")}`;
  });
  return items.reverse();
}
