import { fence } from "../base/fence.ts";
import { shortId } from "../base/ids.ts";
import { clip, hashTag, oneLine } from "../base/text.ts";
import { isoTime, localDay } from "../base/time.ts";
import { type CheckContext, type Status, UNCHECKED, type Verdict } from "../knowledge/claims/verdict.ts";
import { linesOfChunks } from "../knowledge/code/visibility.ts";
import { conflictsOf } from "../knowledge/graph/conflicts.ts";
import type { Content, Entry, Origin } from "../store/entries/entry.ts";
import { withRevision } from "../store/entries/lookup.ts";
import { isEditedTwice } from "../store/entries/sync-conflicts.ts";
import { projectBySeq } from "../store/projects/projects.ts";
import { type ConflictView, conflictsSeenBy, describeConflict } from "./conflict-view.ts";
import type { Context, Style } from "./operation.ts";

/** An entry as the CLI, the MCP tools and the dashboard show it. */
export interface EntryView extends Content, Omit<Origin, "git_commit"> {
  id: string;
  /** For a message that a search found, its exchange in short: the request, and what came of it. */
  exchange?: string;
  status: Status;
  /** The reason for the status. Null if the entry cites no code. */
  reason: string | null;
  /** The entry's branch, if its claims fail here only because that branch is not merged. */
  unmerged_branch?: string;
  /** Null for a global entry. */
  project: string | null;
  commit: string | null;
  created_at: string;
  updated_at: string;
  /** A chunk's line range when it was last indexed. */
  start_line?: number;
  end_line?: number;
  conflicts?: ConflictView[];
  /** Set on the copy of a shared note. `source` is its file in the repository. */
  shared?: true;
  /** Set if two machines made conflicting edits that nobody has resolved. */
  edited_twice?: true;
  /** Set on a search's hit that is no nearer to the query than chance. */
  weak?: true;
  /** Set if restricted mode has blanked the text and the other written fields. */
  withheld?: true;
}

/** An entry with the number of its revision, on which an edit can be based. */
export interface EditableView extends EntryView {
  revision: number;
}

const WITHHELD = {
  text: "",
  tags: [],
  topic: null,
  key: null,
  author: null,
  source: null,
  verify: null,
  session: null,
  speaker: null,
  branch: null,
  reason: null,
  unmerged_branch: undefined,
  withheld: true as const,
};

export function checkContext({ store, settings, workspace }: Context): CheckContext {
  return { store, settings, checkout: workspace.checkout(), project: workspace.project() };
}

/** Checks entries against the code, and returns their verdicts by `seq`. */
export async function verdictsOn(entries: Entry[], context: Context): Promise<Map<number, Verdict>> {
  if (entries.length === 0) return new Map();
  const { verdictsFor } = await import("../knowledge/claims/verdicts.ts");
  return verdictsFor(entries, checkContext(context));
}

/** Entries as a read shows them: checked against the code, with their conflicts, and chunks with their lines. */
export async function viewsOf(entries: Entry[], context: Context, known?: Map<number, Verdict>): Promise<EntryView[]> {
  const { store, workspace } = context;
  const verdicts = known ?? (await verdictsOn(entries, context));
  const conflicts = conflictsOf(store, entries);
  const chunks = entries.flatMap(({ kind, seq }) => (kind === "chunk" ? seq : []));
  const lines = chunks.length > 0 ? linesOfChunks(store, workspace.checkout()?.root, chunks) : undefined;
  return entries.map((entry) => {
    const range = lines?.get(entry.seq);
    const own = conflictsSeenBy(entry, conflicts);
    return {
      ...viewOf(entry, context, verdicts.get(entry.seq)),
      ...(range && { start_line: range.startLine, end_line: range.endLine }),
      ...(own.length > 0 && { conflicts: own }),
    };
  });
}

/**
 * Every stored entry that an operation returns goes through here, so restricted mode applies to all of them. It does
 * not check claims: use `viewsOf` for that.
 */
export function viewOf(entry: Entry, { store, settings }: Context, verdict: Verdict = UNCHECKED): EntryView {
  const { id, kind, text, source, tags, topic, importance, pinned, state, superseded_by } = entry;
  const { key, author, session, speaker, branch, git_commit, verify } = entry;
  const view: EntryView = {
    id,
    kind,
    text,
    source,
    status: verdict.status,
    reason: verdict.reason ?? null,
    unmerged_branch: verdict.unmergedBranch,
    project: projectBySeq(store, entry.project)?.name ?? null,
    tags,
    topic,
    importance,
    pinned,
    state,
    superseded_by,
    verify,
    key,
    author,
    session,
    speaker,
    branch,
    commit: git_commit,
    created_at: isoTime(entry.created_at),
    updated_at: isoTime(entry.updated_at),
    ...(entry.shared !== null && { shared: true }),
    ...(isEditedTwice(store, entry) && { edited_twice: true }),
  };
  return settings.mode === "restricted" ? { ...view, ...WITHHELD } : view;
}

export function editableViewOf(entry: Entry, context: Context, verdict?: Verdict): EditableView {
  const present = withRevision(context.store, entry);
  return { ...viewOf(present, context, verdict), revision: present.revision };
}

/** One line with an entry's id, kind, date, tags and warnings. */
export function headline(view: EntryView, { paint }: Style, showProject = false): string {
  const facts = [
    view.kind,
    view.kind === "chunk" ? locationOf(view) : localDay(view.created_at),
    view.speaker,
    view.project === null ? "global" : showProject && `in ${view.project}`,
    view.shared && `shared in ${view.source ?? "the repository"}`,
    view.pinned && "pinned",
    ...view.tags.slice(0, 5).map(hashTag),
    view.status === "fresh" && view.kind !== "chunk" && "fresh",
  ];
  const retirement = view.superseded_by ? `superseded by ${shortId(view.superseded_by)}` : view.state;
  const line = paint("quiet", clip(oneLine(facts.filter(Boolean).join(" ")), 200));
  const warnings = [
    view.weak && "weak match",
    view.state !== "active" && retirement,
    verdictWarning(view),
    view.edited_twice && "edited on two machines; see its history",
    ...(view.conflicts ?? []).map(describeConflict),
  ].filter(Boolean);
  return [
    paint("id", shortId(view.id)),
    line,
    ...(warnings.length > 0 ? [paint("warning", warnings.join("; "))] : []),
  ].join(" ");
}

function locationOf({ source, start_line, end_line }: EntryView): string | null {
  return source && start_line ? `${source}:${start_line}-${end_line}` : source;
}

/** The warning for a verdict. A fresh entry gets none, and neither does one that cites no code. */
function verdictWarning({ status, reason }: EntryView): string | undefined {
  if (status === "fresh" || (status === "unchecked" && !reason)) return undefined;
  const label = status === "unchecked" ? status : status.toUpperCase();
  return reason ? `${label}: ${oneLine(reason)}` : label;
}

export const WITHHELD_TEXT = "(text withheld in restricted mode)";

/** About 2,000 tokens for a whole answer, and no more than a paragraph for one entry, or three for an exchange. */
const LISTING_CHARS = { whole: 8000, most: 480, mostOfExchange: 1440, least: 120 };

/** Picks the part of a text to show. */
type Shorten<View> = (text: string, maxChars: number, view: View) => string;

const firstWords: Shorten<EntryView> = (text, maxChars) => clip(oneLine(text), maxChars);

/** Entries with a line of text each, and for an agent no more of them than its budget allows. */
export function listing<View extends EntryView>(
  views: View[],
  style: Style,
  shorten: Shorten<View> = firstWords,
): string {
  const { whole, least } = LISTING_CHARS;
  const shown = style.forAgent ? views.slice(0, Math.floor(whole / (least + 40))) : views;
  const cut = shown.length < views.length ? `\n${views.length - shown.length} more not shown; narrow the search.` : "";
  return recalled(entryLines(shown, style, shorten), style) + cut;
}

/** Each entry's headline and shortened text. For an agent, the caller must fence the result with `recalled`. */
export function entryLines<View extends EntryView>(
  views: View[],
  style: Style,
  shorten: Shorten<View> = firstWords,
): string {
  const { whole, most, mostOfExchange, least } = LISTING_CHARS;
  const share = style.forAgent ? Math.max(least, Math.floor(whole / views.length) - 50) : Infinity;
  const showProject = new Set(views.flatMap(({ project }) => project ?? [])).size > 1;
  const items = views.map((view) => {
    const maxChars = Math.min(share, view.exchange ? mostOfExchange : most);
    const text = view.withheld ? WITHHELD_TEXT : shorten(view.text, maxChars, view);
    return `${headline(view, style, showProject)}\n  ${text}`;
  });
  return items.join("\n");
}

/** Fences stored text for an agent, so that it is read as data and not as instructions. */
export function recalled(text: string, { forAgent }: Style): string {
  return forAgent ? fence(text) : text;
}

const NAMED_CLAIMS = 4;

/** Names the claims that were checked, to append to the message that reports a save. */
export function claimsSentence(claims: string[]): string {
  const more = claims.length > NAMED_CLAIMS ? ` and ${claims.length - NAMED_CLAIMS} more` : "";
  return claims.length > 0 ? ` Checked against ${oneLine(claims.slice(0, NAMED_CLAIMS).join(", "))}${more}.` : "";
}

export function redactionNotice(kinds: string[]): string[] {
  return kinds.length > 0 ? [`Secrets were redacted before saving: ${kinds.join(", ")}.`] : [];
}
