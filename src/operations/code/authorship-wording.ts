import { titleOf } from "../../agents/registry.ts";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import type { Evidence } from "../../knowledge/authorship/match-lines.ts";
import { SHOWN_ID_CHARS } from "../../knowledge/sessions/conversations.ts";
import type { Style } from "../operation.ts";
import { recalled } from "../view.ts";
import type { Authorship, ExchangeView, QuoteView } from "./authorship.ts";

const SHOWN_RANGES = 6;

/** How each kind of evidence is introduced unless all lines are certain, and what it rests on. */
const WORDING: Record<Evidence, [verdict: string, grounds: string]> = {
  added: ["Mostly written", "An edit there added this."],
  similar: ["Possibly written", "An edit there added the same text, but it is too short or common to be sure."],
  repeated: ["Probably written", "An edit there added this, but an earlier exchange had it too."],
  rewritten: ["Probably written", "The whole file was written there with this in it, which may be older."],
  moved: ["Probably written", "An edit there added this to a file of the same name, which may have been moved here."],
  cut: ["Possibly written", "The file was edited there, but that edit's text was not kept whole."],
  committed: ["Possibly written", "That conversation made the commit, but none of its recorded edits has this."],
};

export function renderAuthorship(answer: Authorship, style: Style): string {
  const { path, first_line, last_line, text, commits, uncommitted_lines, exchanges, more_exchanges } = answer;
  const { paint } = style;
  const isOne = text !== null;
  const amount = (lines: number): string => (isOne ? "" : ` (${count(lines, "line")})`);
  const place = oneLine(`${path}:${first_line}${isOne ? "" : `-${last_line}`}`);
  const head = [
    `${paint("strong", place)} ${oneLine(text ?? "")}`.trimEnd(),
    ...commits.map(({ commit, committed_at, author, subject, lines }) => {
      const summary = clip(oneLine(`${localDay(committed_at)} ${author}: ${subject}`), 160);
      return `Commit ${paint("id", shortId(commit))} ${summary}${amount(lines)}`;
    }),
    uncommitted_lines === null && "Git cannot say which commit this is from.",
    uncommitted_lines && `Not committed yet${amount(uncommitted_lines)}.`,
  ];
  const rest = [
    more_exchanges > 0 && `${count(more_exchanges, "more exchange")} wrote fewer lines; ask for a line or a range.`,
    exchanges.length === 0
      ? "No recorded conversation is known to have written this."
      : answer.untraced_lines > 0 && `No recorded conversation is known for ${count(answer.untraced_lines, "line")}.`,
  ];
  const sections = [head, ...exchanges.map((exchange) => exchangeLines(exchange, isOne, style)), rest];
  const shown = sections.map((lines) => lines.filter(Boolean).join("\n")).filter(Boolean);
  return recalled(shown.join("\n\n"), style);
}

function exchangeLines(exchange: ExchangeView, isOne: boolean, { paint }: Style): string[] {
  const { session, client, at, lines, evidence, certain, certain_lines, request, reasons } = exchange;
  const [verdict, grounds] = WORDING[evidence];
  const id = paint("id", oneLine(session).slice(0, SHOWN_ID_CHARS));
  const doubt = !certain && certain_lines > 0 ? ` Certain for ${certain_lines} of ${count(lines.length, "line")}.` : "";
  const quote = (label: string, { id, text }: QuoteView): string => `  ${paint("id", shortId(id))} ${label}: ${text}`;
  return [
    `${certain ? "Written" : paint("warning", verdict)} by ${oneLine(titleOf(client ?? "an agent"))} on ${localDay(at)}, ` +
      `in conversation ${id}${isOne ? "" : `: ${rangesOf(lines)}`}. ${paint("quiet", grounds + doubt)}`,
    ...(request ? [quote(request.speaker === "plan" ? "plan" : "asked", request)] : []),
    ...reasons.map((reason) => quote(oneLine(reason.speaker ?? "said"), reason)),
    ...(reasons.length === 0 ? [paint("quiet", "  No other reason was found there.")] : []),
  ];
}

/** Such as "lines 3-9, 14". A gap of one line is bridged, since blank lines are not traced. */
function rangesOf(lines: number[]): string {
  const starts = lines.filter((line, index) => line - (lines[index - 1] ?? -Infinity) > 2);
  const ends = lines.filter((line, index) => (lines[index + 1] ?? Infinity) - line > 2);
  const ranges = starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`));
  const more = ranges.length > SHOWN_RANGES ? " and more" : "";
  return `${lines.length === 1 ? "line" : "lines"} ${ranges.slice(0, SHOWN_RANGES).join(", ")}${more}`;
}
