import { z } from "zod";
import { clip, count, oneLine, printable } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { Content, Entry } from "../memory/entry.ts";
import { requireEntry } from "../memory/lookup.ts";
import { type Revision, revisionsOf } from "../memory/revisions.ts";
import { flag, ID } from "./inputs.ts";
import { type Context, defineOperation, type Style } from "./operation.ts";
import { type EntryView, headline, recalled, viewOf, WITHHELD_TEXT } from "./view.ts";

/** Well inside what either client passes on whole. */
const AGENT_PAGE_CHARS = 24_000;
const AGENT_REVISIONS = 10;

type RevisionView = Omit<Revision, "content" | "created_at"> & Content & { created_at: string };

export const get = defineOperation({
  name: "get",
  description: "Show one entry in full.",
  examples: ["get 3fa9c2", "get 3fa9c2 --history --json"],
  access: "read",
  positionals: ["id"],
  input: z.object({
    id: ID,
    history: flag("Also its revisions."),
    offset: z.int().min(0).optional().describe("Start this many characters into the text."),
  }),
  tool: { description: "Read one entry in full.", fields: { id: "", history: "", offset: "" } },
  run({ id, history, offset }, context): EntryView & { offset?: number; revisions?: RevisionView[] } {
    const entry = requireEntry(context.store, id);
    const view = viewOf(entry, context);
    return {
      ...view,
      text: view.text.slice(offset),
      offset,
      revisions: history ? historyOf(entry, context) : undefined,
    };
  },
  render(view, style) {
    const { topic, key, source, author, branch, commit, project, importance } = view;
    const details = Object.entries({
      project,
      topic,
      key,
      importance,
      source,
      author,
      branch,
      commit: commit?.slice(0, 10),
    })
      .filter(([, value]) => value)
      .map(([name, value]) => `${name}: ${oneLine(String(value))}`);
    const text = style.forAgent ? view.text.slice(0, AGENT_PAGE_CHARS) : view.text;
    const parts = [
      `${headline(view, style)}\n${style.paint("quiet", details.join(", "))}`,
      view.withheld ? WITHHELD_TEXT : printable(text),
      ...(view.revisions ? [renderRevisions(view.revisions, style)] : []),
    ];
    const left = view.text.length - text.length;
    const more = left > 0 ? `\n${count(left, "character")} more from offset ${(view.offset ?? 0) + text.length}.` : "";
    return recalled(parts.join("\n\n"), style) + more;
  },
});

export const history = defineOperation({
  name: "history",
  description: "Show every revision of an entry, oldest first.",
  examples: ["history 3fa9c2"],
  access: "read",
  positionals: ["id"],
  input: z.object({ id: ID }),
  run({ id }, context) {
    const entry = requireEntry(context.store, id);
    return { id: entry.id, revisions: historyOf(entry, context) };
  },
  render: ({ revisions }, style) => renderRevisions(revisions, style),
});

function historyOf(entry: Entry, context: Context): RevisionView[] {
  return revisionsOf(context.store, entry).map(({ content, ...revision }) => {
    const { text, tags, topic, author } = viewOf({ ...entry, ...content, author: revision.author }, context);
    return { ...revision, ...content, text, tags, topic, author, created_at: isoTime(revision.created_at) };
  });
}

function renderRevisions(revisions: RevisionView[], { paint, forAgent }: Style): string {
  const lines = revisions.map(({ number, action, author, created_at, text }, index) => {
    const when = created_at.slice(0, 16).replace("T", " ");
    const heading = `${paint("strong", `${number}.`)} ${action} ${paint("quiet", `${when} ${oneLine(author ?? "")}`.trim())}`;
    if (!text || text === revisions[index - 1]?.text) return heading;
    return `${heading}\n   ${forAgent ? clip(oneLine(text), 600) : printable(text).replaceAll("\n", "\n   ")}`;
  });
  return (forAgent ? lines.slice(-AGENT_REVISIONS) : lines).join("\n") || "It has never been changed.";
}
