// The facts in a ledger, gathered without a model. Adding the same fact twice changes nothing.

import { titleOf } from "../../agents/registry.ts";
import type { TranscriptEvent, Turn } from "../../agents/transcripts/types.ts";
import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isPleasantry } from "../../store/indexes/intent.ts";
import { choresAskedBy } from "../rules/chores.ts";
import type { ConversationRow } from "./conversations.ts";
import { isFarewell, isQuestion, openItemsIn } from "./open-work.ts";
import { pathWithin, shortCommand } from "./trace.ts";

const CHARS = { goal: 300, asked: 200, said: 600, openItem: 120 };
/** A longer reply to a goodbye is a summing-up. */
const SIGN_OFF_CHARS = 300;
/** A longer request to commit asks for more than that. */
const SAVING_CHARS = 50;
/** A goal shorter than this is replaced by the next prompt that is longer. */
const LEAST_GOAL_CHARS = 16;
const KEPT_PER_LIST = 60;
/** The lists in a ledger. Only the last `shown` items of each are printed. */
const LISTS = [
  { name: "files", label: "Files changed", shown: 12, separator: ", " },
  { name: "failed", label: "Commands that failed", shown: 4, separator: "; " },
  { name: "commits", label: "Commits", shown: 5, separator: "; " },
  { name: "notes", label: "Notes saved", shown: 8, separator: ", " },
] as const;

export interface Fact {
  /** The id of the entry that the fact came from. The fact is removed when that entry is forgotten. */
  from: string;
  at: number;
  text: string;
  remark?: string;
}

/**
 * `goal`, `asked` and `said` hold one fact at most. So do `open`, which is what a reply left to do, and `parted`, which
 * is the user's goodbye. Ledgers of earlier versions lack those two.
 */
export type LedgerFacts = Record<"goal" | "asked" | "said" | (typeof LISTS)[number]["name"], Fact[]> &
  Partial<Record<"open" | "parted", Fact[]>>;

export function parseFacts(json: string | null): LedgerFacts {
  return json ? JSON.parse(json) : { goal: [], asked: [], said: [], files: [], failed: [], commits: [], notes: [] };
}

export function noteTurn(facts: LedgerFacts, { role, at, text, delegated }: Turn, from: string): void {
  if (role === "plan" && facts.goal.length === 0) facts.goal = [{ from, at, text: planOpening(text) }];
  if (role === "reasoning" || role === "plan" || delegated) return;
  const fact = (chars: number): Fact[] => [{ from, at, text: clip(oneLine(text.slice(0, 4 * chars)), chars) }];
  if (role === "user" && isFarewell(text)) {
    if (facts.goal.length > 0 && at >= timeOf(facts.parted)) facts.parted = [{ from, at, text: "" }];
    return;
  }
  if (role === "assistant" && at >= timeOf(facts.said)) noteOpenWork(facts, { from, at, text });
  if (role === "assistant" && isSigningOff(facts, text)) return;
  // Skip pleasantries such as "thanks", except a reply such as "Done." that answers an open request.
  const isAwaited = role === "assistant" && isUnanswered(facts);
  if (!isAwaited && isPleasantry(text)) return;
  const latest = role === "user" ? "asked" : "said";
  if (at >= timeOf(facts[latest])) facts[latest] = fact(CHARS[latest]);
  const goalChars = facts.goal[0]?.text.length ?? 0;
  if (role === "user" && goalChars < LEAST_GOAL_CHARS && text.length > goalChars) facts.goal = fact(CHARS.goal);
}

/** A plan's title and its first words, without the headings between them. */
function planOpening(plan: string): string {
  const text = plan.slice(0, 4 * CHARS.goal).replace(/^#+ (?:Plan: )?(.*?)\.?$/m, "$1.");
  return clip(oneLine(text.replace(/^#+ .*/gm, "")), CHARS.goal);
}

function timeOf(facts: Fact[] | undefined): number {
  return facts?.[0]?.at ?? 0;
}

function isSigningOff(facts: LedgerFacts, reply: string): boolean {
  return reply.length <= SIGN_OFF_CHARS && timeOf(facts.parted) > timeOf(facts.asked);
}

/** What was left to do stands through goodbyes, questions and a commit. Any other reply may have done it. */
function noteOpenWork(facts: LedgerFacts, { from, at, text }: Fact): void {
  const items = openItemsIn(text).map((item) => clip(item.replace(/[.;]$/, ""), CHARS.openItem));
  const request = timeOf(facts.asked) > timeOf(facts.open) ? facts.asked[0]?.text : undefined;
  const isAside = request !== undefined && (isQuestion(request) || onlySaves(request));
  if (items.length > 0) facts.open = [{ from, at, text: items.join("; ") }];
  else if (facts.open && !isAside && !isSigningOff(facts, text) && (request || !isPleasantry(text))) facts.open = [];
}

function onlySaves(request: string): boolean {
  return (
    request.length <= SAVING_CHARS && choresAskedBy(request).some((chore) => chore === "commit" || chore === "push")
  );
}

function isUnanswered({ asked: [asked], said: [said] }: LedgerFacts): boolean {
  return asked !== undefined && asked.at > (said?.at ?? 0);
}

export function noteEvent(facts: LedgerFacts, event: TranscriptEvent, from: string, root: string): void {
  const { at } = event;
  if (event.kind === "edit" && !event.failed) add(facts.files, { from, at, text: pathWithin(root, event.path) });
  if (event.kind === "commit") {
    add(facts.commits, { from, at, text: oneLine(event.subject), remark: event.hash?.slice(0, 7) });
  }
  if (event.kind !== "command" || (!event.failed && facts.failed.length === 0)) return;
  const text = shortCommand(event.command);
  if (event.failed) add(facts.failed, { from, at, text, remark: event.error && oneLine(event.error) });
  else if (facts.failed.some((fact) => fact.text === text))
    add(facts.failed, { from, at, text, remark: "passed later" });
}

/**
 * Records a saved note by its id only: quoted text would stay in the ledger after the note was revised or superseded.
 */
export function noteSaved(facts: LedgerFacts, { id, kind }: Pick<Entry, "id" | "kind">, at: number): void {
  add(facts.notes, { from: id, at, text: shortId(id), remark: kind });
}

function add(list: Fact[], fact: Fact): void {
  const known = list.findIndex(({ text }) => text === fact.text);
  if (known >= 0) list.splice(known, 1);
  if (list.push(fact) > KEPT_PER_LIST) list.shift();
}

export function withoutFactsFrom(facts: LedgerFacts, ids: Set<string>): LedgerFacts {
  const kept = Object.entries(facts).map(([name, list]) => [name, list.filter(({ from }) => !ids.has(from))]);
  return Object.fromEntries(kept);
}

export function hasFacts(facts: LedgerFacts): boolean {
  return Object.entries(facts).some(([name, list]) => name !== "parted" && list.length > 0);
}

function itemText({ text, remark }: Fact): string {
  return remark ? `${text} (${remark})` : text;
}

/** The lists that a ledger's text cuts short, with every item that is kept. */
export function longLists(facts: LedgerFacts): { label: string; items: string[]; is_whole: boolean }[] {
  return LISTS.filter(({ name, shown }) => facts[name].length > shown).map(({ name, label }) => ({
    label,
    items: facts[name].map(itemText),
    is_whole: facts[name].length < KEPT_PER_LIST,
  }));
}

export function ledgerText({ client, branch }: ConversationRow, facts: LedgerFacts): string {
  const [goal] = facts.goal;
  const [asked] = facts.asked;
  const [said] = facts.said;
  const [open] = facts.open ?? [];
  const lists = LISTS.map(({ name, label, shown, separator }) => {
    const { length } = facts[name];
    const items = facts[name].slice(-shown).map(itemText);
    const more = length > shown ? [`and ${length === KEPT_PER_LIST ? "many" : length - shown} more`] : [];
    return length > 0 && `${label}: ${[...items, ...more].join(separator)}`;
  });
  return [
    `${titleOf(client)} conversation${branch ? ` on ${branch}` : ""}`,
    goal && `Goal: ${goal.text}`,
    ...lists,
    asked && asked.from !== goal?.from && `Last request${isUnanswered(facts) ? ", unanswered" : ""}: ${asked.text}`,
    said && `Last state: ${said.text}`,
    open && !(open.from === said?.from && said.text.length <= CHARS.asked) && `Left to do: ${open.text}`,
  ]
    .filter(Boolean)
    .join("\n");
}
