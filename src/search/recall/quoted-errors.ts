// For an error that no recorded command gave: the notes that quote it, or what the agent made of it when it was pasted.

import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import { groupOf } from "../../store/entries/entry.ts";
import { explanation, remarksOnQuote } from "./fixes/explanation.ts";
import { quotesOf } from "./fixes/quotes.ts";
import { entryLine } from "./line.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";
import { isGlobalChat, recallScope } from "./scope.ts";

const CHARS = { line: 600, error: 110 };
const MOST_READ = 4;

/** One line at most. A note goes before a conversation. */
export async function recallQuoted(request: Omit<PromptRequest, "prompt">, output: string): Promise<Recalled[]> {
  const { store, project, except, liveSession } = request;
  const quotes = quotesOf(store, recallScope(project, ["notes", "sessions"]), output);
  if (quotes.some(({ entry }) => except.includes(entry.seq))) return [];
  const note = quotes
    .map(({ entry }) => entry)
    .filter((entry) => groupOf(entry.kind) === "notes" && !isGlobalChat(entry))
    .find(visibleIn(request));
  if (note) {
    const verdicts = await verdictsFor([note], request);
    return [{ seq: note.seq, id: note.id, line: entryLine(note, verdicts.get(note.seq), CHARS.line) }];
  }
  const said = quotes.filter(
    ({ entry }) =>
      (entry.speaker === "user" || entry.speaker === "assistant") &&
      (entry.session !== liveSession?.id || entry.created_at < (liveSession?.since ?? 0)),
  );
  for (const { entry, line } of said.slice(0, MOST_READ)) {
    const head = `[${shortId(entry.id)}] ${localDay(entry.created_at)} on "${clip(line, CHARS.error)}", the agent said:`;
    const why = explanation(remarksOnQuote(store, entry, line), CHARS.line - head.length);
    if (why) return [{ seq: entry.seq, id: entry.id, line: oneLine(`${head} ${why}`) }];
  }
  return (await import("./explained-errors.ts")).recallExplained(request, output);
}
