// The facts in a ledger, gathered without a model. Adding the same fact twice changes nothing.

import { titleOf } from "../../agents/registry.ts";
import type { TranscriptEvent, Turn } from "../../agents/transcripts/types.ts";
import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isPleasantry } from "../../store/indexes/intent.ts";
import type { ConversationRow } from "./conversations.ts";
import { pathWithin, shortCommand } from "./trace.ts";

const CHARS = { goal: 300, asked: 200, said: 600 };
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

/** `goal`, `asked` and `said` hold one fact at most. */
export type LedgerFacts = Record<"goal" | "asked" | "said" | (typeof LISTS)[number]["name"], Fact[]>;

export function parseFacts(json: string | null): LedgerFacts {
  return json ? JSON.parse(json) : { goal: [], asked: [], said: [], files: [], failed: [], commits: [], notes: [] };
}

export function noteTurn(facts: LedgerFacts, { role, at, text, delegated }: Turn, from: string): void {
  if (role === "plan" && facts.goal.length === 0) facts.goal = [{ from, at, text: planOpening(text) }];
  if (role === "reasoning" || role === "plan" || delegated) return;
  const fact = (chars: number): Fact[] => [{ from, at, text: clip(oneLine(text.slice(0, 4 * chars)), chars) }];
  // Skip pleasantries such as "thanks", except a reply such as "Done." that answers an open request.
  const isAwaited = role === "assistant" && isUnanswered(facts);
  if (!isAwaited && isPleasantry(text)) return;
  const latest = role === "user" ? "asked" : "said";
  if (at >= (facts[latest][0]?.at ?? 0)) facts[latest] = fact(CHARS[latest]);
  const goalChars = facts.goal[0]?.text.length ?? 0;
  if (role === "user" && goalChars < LEAST_GOAL_CHARS && text.length > goalChars) facts.goal = fact(CHARS.goal);
}

/** A plan's title and its first words, without the headings between them. */
function planOpening(plan: string): string {
  const text = plan.slice(0, 4 * CHARS.goal).replace(/^#+ (?:Plan: )?(.*?)\.?$/m, "$1.");
  return clip(oneLine(text.replace(/^#+ .*/gm, "")), CHARS.goal);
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
  return Object.values(facts).some((list) => list.length > 0);
}

export function ledgerText({ client, branch }: ConversationRow, facts: LedgerFacts): string {
  const [goal] = facts.goal;
  const [asked] = facts.asked;
  const [said] = facts.said;
  const lists = LISTS.map(({ name, label, shown, separator }) => {
    const { length } = facts[name];
    const items = facts[name].slice(-shown).map(({ text, remark }) => (remark ? `${text} (${remark})` : text));
    const more = length > shown ? [`and ${length === KEPT_PER_LIST ? "many" : length - shown} more`] : [];
    return length > 0 && `${label}: ${[...items, ...more].join(separator)}`;
  });
  return [
    `${titleOf(client)} conversation${branch ? ` on ${branch}` : ""}`,
    goal && `Goal: ${goal.text}`,
    ...lists,
    asked && asked.from !== goal?.from && `Last request${isUnanswered(facts) ? ", unanswered" : ""}: ${asked.text}`,
    said && `Last state: ${said.text}`,
  ]
    .filter(Boolean)
    .join("\n");
}
