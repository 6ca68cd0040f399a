// What was said, in the exchange that wrote some lines, about why.
import { basename } from "node:path";
import type { Source } from "../../knowledge/authorship/origins.ts";
import { conversationById } from "../../knowledge/sessions/conversations.ts";
import { type Exchange, exchangeOf, isPerson } from "../../knowledge/sessions/exchanges.ts";
import { FAILURE_SPEAKER } from "../../knowledge/sessions/failures/failure.ts";
import { TRACE_SPEAKER } from "../../knowledge/sessions/trace.ts";
import { passagesOf } from "../../search/rank/outcomes/passages.ts";
import { tellsNothing, wordingPoints } from "../../search/rank/outcomes/wording.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { termsOf } from "../../store/indexes/terms.ts";

/** A shorter request, such as "yes" or "option 2", answers what was said before it. */
const ASSENT_CHARS = 60;
const READ_CHARS = 20_000;
/** On the scale of `wordingPoints`. A passage with fewer than `least` says nothing of these lines or of a cause. */
const POINTS = { words: 3.5, file: 0.7, announcing: 1.2, closing: 0.4, interjection: 1, earlier: -0.4, least: 1 };

export interface Quote {
  entry: Entry;
  text: string;
}

export interface Told {
  /** What was asked for. */
  request: Entry | undefined;
  /** The passages that best explain the lines, in the order in which they were said. */
  reasons: Quote[];
}

export function toldAbout(store: Store, source: Source, path: string, code: string, most: number): Told {
  const own = exchangeOf(store, source.entry);
  // A subagent is only given a task. The person's request is in the conversation that started it.
  const parent = conversationById(store, source.entry.session ?? "")?.parent;
  const outer = parent ? exchangeBefore(store, parent, "created_at", source.at) : undefined;
  const { request } = outer ?? own;
  const isAssent = request?.session && request.text.length < ASSENT_CHARS;
  const earlier = isAssent ? exchangeBefore(store, request.session ?? "", "seq", request.seq) : undefined;

  const passages = [earlier, outer, own].flatMap((exchange) =>
    (exchange?.messages ?? []).flatMap((entry) => {
      if (entry.speaker === TRACE_SPEAKER || entry.speaker === FAILURE_SPEAKER) return [];
      const points =
        POINTS.announcing * Number(entry.id === source.announcedIn && entry !== request) +
        POINTS.closing * Number(entry === exchange?.closing) +
        POINTS.interjection * Number(isPerson(entry.speaker) && entry.tags.length > 0) +
        POINTS.earlier * Number(exchange !== own);
      return passagesOf(entry.text.slice(0, READ_CHARS).toWellFormed())
        .filter(({ form }, index) => form !== "code" && form !== "heading" && (entry !== request || index > 0))
        .map((passage) => ({ entry, passage, points, terms: new Set(termsOf(passage.text)) }));
    }),
  );
  // A word of the code counts for more the fewer passages have it.
  const weights = parseQuery(code).terms.map((term) => {
    const holders = passages.filter(({ terms }) => terms.has(term)).length;
    return { term, weight: holders && Math.log(1 + passages.length / holders) };
  });
  const total = weights.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const weighed = passages.map(({ entry, passage, points, terms }, order) => {
    const share = weights.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight : 0), 0) / total;
    const about = POINTS.words * Math.sqrt(share) + POINTS.file * Number(passage.text.includes(basename(path)));
    // What an agent announces just before an edit is narration too, yet it names the edit's purpose.
    const wording = entry.id === source.announcedIn ? Math.max(-1, wordingPoints(passage)) : wordingPoints(passage);
    const isIdle = entry.id !== source.announcedIn && tellsNothing(passage);
    return { entry, text: passage.text, order, points: isIdle ? 0 : points + about + wording };
  });
  const best = weighed.filter(({ points }) => points >= POINTS.least).sort((a, b) => b.points - a.points);
  const distinct = [...Map.groupBy(best, ({ text }) => text).values()].flatMap((same) => same.slice(0, 1));
  return { request, reasons: distinct.slice(0, most).sort((a, b) => a.order - b.order) };
}

function exchangeBefore(store: Store, session: string, key: "seq" | "created_at", limit: number): Exchange | undefined {
  const sql = `SELECT * FROM entries WHERE session = ? AND kind = 'message' AND state = 'active' AND ${key} < ?
               ORDER BY seq DESC LIMIT 1`;
  const row = store.get<EntryRow>(sql, session, limit);
  return row && exchangeOf(store, fromRow(row));
}
