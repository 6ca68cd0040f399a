// The answer of `why PATH` and `code why`.
import { redactSecrets } from "../../base/redact/secrets.ts";
import { clip, oneLine } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import { EVIDENCE, type Evidence } from "../../knowledge/authorship/match-lines.ts";
import { type LineOrigin, originsOfLines, type Source } from "../../knowledge/authorship/origins.ts";
import { lineageOf } from "../../knowledge/sessions/conversations.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Context } from "../operation.ts";
import { linesAsked } from "./lines-asked.ts";
import { toldAbout } from "./reasons.ts";

const SHOWN = { exchanges: 5, commits: 5, reasonsOfOne: 3, reasonsOfEach: 2 };
const CHARS = { line: 200, request: 300, quote: 400, code: 2000 };

export interface QuoteView {
  id: string;
  speaker: string | null;
  text: string;
}

export interface CommitView {
  commit: string;
  author: string;
  committed_at: string;
  subject: string;
  lines: number;
}

export interface ExchangeView {
  /** The conversation that the person was in, also if a subagent made the edit. */
  session: string;
  client: string | null;
  at: string;
  lines: number[];
  /** Most of its lines have this or stronger. */
  evidence: Evidence;
  certain: boolean;
  /** How many of its lines are certainly its own. */
  certain_lines: number;
  request: QuoteView | null;
  reasons: QuoteView[];
}

export interface Authorship {
  path: string;
  first_line: number;
  last_line: number;
  /** The line, if only one was asked for. Empty unless git or a recorded edit has it. */
  text: string | null;
  /** Null if git cannot tell. */
  uncommitted_lines: number | null;
  commits: CommitView[];
  /** Those with the most lines first. */
  exchanges: ExchangeView[];
  more_exchanges: number;
  untraced_lines: number;
}

export async function authorshipOf(target: string, context: Context): Promise<Authorship> {
  const asked = await linesAsked(target, context);
  const { path, first, last } = asked;
  const { origins, hasHistory } = await originsOfLines(context.store, asked);
  const byExchange = largestFirst(origins, ({ source }) => source?.exchange);
  const most = byExchange.length > 1 ? SHOWN.reasonsOfEach : SHOWN.reasonsOfOne;
  // Agents call this without asking, so it must not become a way to read any file.
  const known = origins.find(({ commit, source }) => commit ?? (source && source.evidence !== "cut"));
  return {
    path,
    first_line: first,
    last_line: last,
    text: first === last ? clip(redactSecrets(known?.text ?? "").text, CHARS.line) : null,
    uncommitted_lines: hasHistory ? origins.filter(({ commit }) => !commit).length : null,
    commits: largestFirst(origins, ({ commit }) => commit?.commit)
      .slice(0, SHOWN.commits)
      .flatMap(commitView),
    exchanges: byExchange.slice(0, SHOWN.exchanges).map((own) => exchangeView(own, path, most, context)),
    more_exchanges: Math.max(0, byExchange.length - SHOWN.exchanges),
    untraced_lines: origins.filter(({ source }) => !source).length,
  };
}

function largestFirst(origins: LineOrigin[], keyOf: (origin: LineOrigin) => unknown): LineOrigin[][] {
  return [...Map.groupBy(origins.filter(keyOf), keyOf).values()].sort((a, b) => b.length - a.length);
}

function commitView(own: LineOrigin[]): CommitView[] {
  if (!own[0]?.commit) return [];
  const { commit, author, time, subject } = own[0].commit;
  return [{ commit, author, committed_at: isoTime(time * 1000), subject, lines: own.length }];
}

function exchangeView(own: LineOrigin[], path: string, most: number, { store }: Context): ExchangeView {
  const sources = own.flatMap(({ source }) => source ?? []);
  const rank = ({ evidence }: Source): number => EVIDENCE.indexOf(evidence);
  const source = sources.sort((a, b) => rank(a) - rank(b))[sources.length >> 1] as Source;
  const code = own.map(({ text }) => text).join("\n");
  const { request, reasons } = toldAbout(store, source, path, code.slice(0, CHARS.code), most);
  const quote = ({ id, speaker }: Entry, text: string, chars: number): QuoteView => ({
    id,
    speaker,
    text: clip(oneLine(text), chars),
  });
  return {
    session: lineageOf(store, source.entry.session ?? "").at(-1) ?? "",
    client: source.entry.author,
    at: isoTime(source.at),
    lines: own.map(({ line }) => line),
    evidence: source.evidence,
    certain: sources.every(({ evidence }) => evidence === "added"),
    certain_lines: sources.filter(({ evidence }) => evidence === "added").length,
    request: request ? quote(request, request.text, CHARS.request) : null,
    reasons: reasons.map(({ entry, text }) => quote(entry, text, CHARS.quote)),
  };
}
