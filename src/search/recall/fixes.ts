// When an error comes again, says what made it pass before.

import { headline } from "../../agents/transcripts/error-lines.ts";
import { clip, oneLine } from "../../base/text.ts";
import { type Failure, parseFailure } from "../../knowledge/sessions/failures/failure.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Scope } from "../../store/indexes/shelves.ts";
import { GLOBAL, projectBySeq } from "../../store/projects/projects.ts";
import { explanation, remarksOn, strengthOf } from "./fixes/explanation.ts";
import { type Match, matchFailures, type Symptom } from "./fixes/match.ts";
import { hasCommand, type Remedy, remedyKey, remedyOf } from "./fixes/remedy.ts";
import { type Fix, hasOwnMessage, isWorthSaying, worthOf } from "./fixes/worth.ts";
import { entryHead } from "./line.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";

/** How many of the closest failures are looked into. */
const CONSIDERED = 24;
/** A failure counts as the same if it scores this share of the closest. */
const CLOSE_SHARE = 0.75;
/** A second remedy is given if it is worth this share of the first. */
const RIVAL_SHARE = 0.6;
const CHARS = { fix: 750, command: 80, error: 110, remedy: 160 };
const PLUMBING = / 2>&1| \| *(?:tail|head)\b[^|;&]*?(?= *(?:[|;&]|$))/g;

export type FixRequest = Pick<PromptRequest, "store" | "project" | "except" | "liveSession">;

/** What helped when this error was seen before, in two lines at most. Most errors bring none. The caller fences them. */
export function recallFixes(request: FixRequest, symptom: Symptom): Recalled[] {
  return request.project ? fixesAmong(matchFailures(request.store, request.project, symptom), request) : [];
}

/** The failures whose fixes lead a search for `text`, by `seq`. */
export function failuresAnswering(store: Store, { projects }: Scope, text: string): number[] {
  const project = projectBySeq(store, projects?.at(-1) ?? GLOBAL);
  return recallFixes({ store, project, except: [], liveSession: undefined }, { text }).map(({ seq }) => seq);
}

export function fixesAmong(matches: Match[], { store, except, liveSession }: FixRequest): Recalled[] {
  const close = matches.filter(({ score }) => score >= CLOSE_SHARE * (matches[0]?.score ?? 0));
  if (close.some(({ entry }) => except.includes(entry.seq))) return [];
  const isInContext = ({ entry }: Match): boolean =>
    entry.session === liveSession?.id && entry.created_at >= liveSession.since;
  const fixes = close
    .filter((match) => !isInContext(match))
    .slice(0, CONSIDERED)
    .map((match) => ({
      ...match,
      remedy: remedyOf(match.failure),
      remarks: remarksOn(store, match.entry, match.failure),
    }))
    .filter(isWorthSaying)
    .sort((a, b) => b.entry.created_at - a.entry.created_at);
  const groups = [...Map.groupBy(fixes, ({ remedy }) => remedyKey(remedy)).values()];
  const [first = [], second = []] = groups.sort((a, b) => worthOf(b) - worthOf(a));
  const isRival = second.some(({ remedy }) => hasCommand(remedy)) && worthOf(second) >= RIVAL_SHARE * worthOf(first);
  const given = isRival ? [first, second] : [first];
  return given.flatMap((group) => recalled(group) ?? []);
}

/** A failure's entry in one line: the error, what made it pass, and the agent's explanation. */
export function fixText(store: Store, entry: Entry, maxChars: number = CHARS.fix): string {
  const failure = parseFailure(entry.text);
  const head = outline(failure, failure.error, remedyOf(failure), 1);
  return clip(oneLine(`${head} ${explanation(remarksOn(store, entry, failure), maxChars - head.length)}`), maxChars);
}

/** One line for failures that had the same remedy: the latest, with the best that was said about any. */
function recalled(group: Fix[]): Recalled | undefined {
  const fix = group.find(({ failure }) => failure.end) ?? group[0];
  if (!fix) return undefined;
  const { entry, failure, shared, remedy } = fix;
  const passes = group.filter((each) => each.failure.end).length;
  const head = `${entryHead(entry, undefined)} ${outline(failure, shared, remedy, passes)}`;
  const told = group.toSorted((a, b) => strengthOf(b.remarks) - strengthOf(a.remarks)).slice(0, 2);
  // Where only a formatter was needed, the talk was about that day's code.
  const isPlain = !hasOwnMessage(fix) && hasCommand(remedy) && remedy.edited.length === 0;
  const remarks = told.flatMap((each) => each.remarks).filter(({ named }) => !isPlain || named >= 2);
  return { seq: entry.seq, id: entry.id, line: oneLine(`${head} ${explanation(remarks, CHARS.fix - head.length)}`) };
}

function outline({ command, end }: Failure, error: string[], { ran, edited, instead }: Remedy, passes: number): string {
  const failed = `${asCode(command, CHARS.command)} gave "${clip(headline(error) ?? "", CHARS.error)}".`;
  const replacement = instead && asCode(instead, CHARS.remedy);
  if (!end) return replacement ? `${failed} It was followed by ${replacement}.` : failed;
  const steps = [
    ...(edited.length > 0 ? [`editing ${edited.slice(0, 3).join(", ")}`] : []),
    ...ran.slice(-2).map((other) => asCode(other, CHARS.remedy)),
  ];
  const how = replacement ? `as ${replacement}` : steps.length > 0 ? `after ${steps.join(" and ")}` : "later";
  return `${failed} It ${end.how === "passed" ? "passed" : "got past that"} ${how}${passes > 1 ? ` (${passes} times)` : ""}.`;
}

function asCode(command: string, maxChars: number): string {
  return `\`${clip(command.replace(PLUMBING, ""), maxChars)}\``;
}
