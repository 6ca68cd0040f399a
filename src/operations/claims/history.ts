import { z } from "zod";
import { clip, oneLine, printable } from "../../base/text.ts";
import { isoTime, localMinute } from "../../base/time.ts";
import type { Content, Entry } from "../../store/entries/entry.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { type Revision, revisionsOf } from "../../store/entries/revisions.ts";
import { ID } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { viewOf } from "../view.ts";

const AGENT_REVISIONS = 10;

export type RevisionView = Omit<Revision, "content" | "created_at"> & Content & { created_at: string };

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

export function historyOf(entry: Entry, context: Context): RevisionView[] {
  return revisionsOf(context.store, entry).map(({ content, ...revision }) => {
    const { text, tags, topic, author, verify } = viewOf({ ...entry, ...content, author: revision.author }, context);
    return { ...revision, ...content, text, tags, topic, author, verify, created_at: isoTime(revision.created_at) };
  });
}

export function renderRevisions(revisions: RevisionView[], { paint, forAgent }: Style): string {
  const lines = revisions.map(({ number, action, author, created_at, text }, index) => {
    const when = localMinute(created_at);
    const heading = `${paint("strong", `${number}.`)} ${action} ${paint("quiet", `${when} ${oneLine(author ?? "")}`.trim())}`;
    if (!text || text === revisions[index - 1]?.text) return heading;
    return `${heading}\n   ${forAgent ? clip(oneLine(text), 600) : printable(text).replaceAll("\n", "\n   ")}`;
  });
  return (forAgent ? lines.slice(-AGENT_REVISIONS) : lines).join("\n") || "It has never been changed.";
}
