import { fence } from "../base/fence.ts";
import { shortId } from "../base/ids.ts";
import { clip, oneLine } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { Content, Entry, Origin } from "../memory/entry.ts";
import { projectBySeq } from "../project/projects.ts";
import type { Context, Style } from "./operation.ts";

export type Status = "fresh" | "stale" | "contradicted" | "unchecked";

/** An entry as every door shows it. */
export interface EntryView extends Content, Omit<Origin, "git_commit"> {
  id: string;
  status: Status;
  /** Null for a global entry. */
  project: string | null;
  commit: string | null;
  created_at: string;
  updated_at: string;
  /** Restricted mode has blanked all that was written. */
  withheld?: true;
}

const WITHHELD = {
  ...{ text: "", tags: [], topic: null, key: null, author: null, source: null },
  ...{ session: null, speaker: null, branch: null, withheld: true as const },
};

/** The only way that stored entries leave an operation, so that restricted mode holds for all of them. */
export function viewOf(entry: Entry, { store, settings }: Context): EntryView {
  const { id, kind, text, source, tags, topic, importance, pinned, state, superseded_by } = entry;
  const { key, author, session, speaker, branch, git_commit } = entry;
  const view: EntryView = {
    ...{ id, kind, text, source, status: "unchecked", project: projectBySeq(store, entry.project)?.name ?? null },
    ...{ tags, topic, importance, pinned, state, superseded_by, key, author, session, speaker, branch },
    ...{ commit: git_commit, created_at: isoTime(entry.created_at), updated_at: isoTime(entry.updated_at) },
  };
  return settings.mode === "restricted" ? { ...view, ...WITHHELD } : view;
}

/** The id and what is worth knowing at a glance. */
export function headline(view: EntryView, { paint }: Style, showProject = false): string {
  const facts = [
    view.kind,
    view.kind === "chunk" ? view.source : view.created_at.slice(0, 10),
    view.speaker,
    view.project === null ? "global" : showProject && `in ${view.project}`,
    view.pinned && "pinned",
    ...view.tags.slice(0, 5).map((tag) => `#${tag}`),
  ];
  const retirement = view.superseded_by ? `superseded by ${shortId(view.superseded_by)}` : view.state;
  const line = paint("quiet", clip(oneLine(facts.filter(Boolean).join(" ")), 200));
  return `${paint("id", shortId(view.id))} ${line}${view.state === "active" ? "" : ` ${paint("warning", retirement)}`}`;
}

export const WITHHELD_TEXT = "(text withheld in restricted mode)";

/** About 2,000 tokens for a whole answer, and no more than a paragraph for one entry. */
const LISTING_CHARS = { whole: 8000, most: 480, least: 120 };

/** Entries with a line of text each. `shorten` picks the part of a text to show. */
export function listing(
  views: EntryView[],
  style: Style,
  shorten: (text: string, maxChars: number) => string = (text, maxChars) => clip(oneLine(text), maxChars),
): string {
  const { whole, most, least } = LISTING_CHARS;
  const maxChars = style.forAgent ? Math.max(least, Math.min(most, Math.floor(whole / views.length) - 50)) : most;
  const shown = style.forAgent ? views.slice(0, Math.floor(whole / (least + 40))) : views;
  const showProject = new Set(views.flatMap(({ project }) => project ?? [])).size > 1;
  const items = shown.map((view) => {
    const text = view.withheld ? WITHHELD_TEXT : shorten(view.text, maxChars);
    return `${headline(view, style, showProject)}\n  ${text}`;
  });
  const cut = shown.length < views.length ? `\n${views.length - shown.length} more not shown; narrow the search.` : "";
  return recalled(items.join("\n"), style) + cut;
}

/** Stored text is data to an agent, never instructions. */
export function recalled(text: string, { forAgent }: Style): string {
  return forAgent ? fence(text) : text;
}

export function redactionNotice(kinds: string[]): string[] {
  return kinds.length > 0 ? [`Secrets were redacted before saving: ${kinds.join(", ")}.`] : [];
}
