// The part of a brief that says where work stopped.

import { titleOf } from "../../agents/registry.ts";
import { shortId } from "../../base/ids.ts";
import { clip } from "../../base/text.ts";
import type { Verdict } from "../../knowledge/claims/verdict.ts";
import { ago } from "../../knowledge/sessions/age.ts";
import { latestHandOff, ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entryHead } from "../recall/line.ts";
import { isGlobalChat } from "../recall/scope.ts";
import type { HookContext } from "./injection.ts";
import { justCleared, openWorkOf, type PastConversation, pastConversations, workInHand } from "./last-conversation.ts";

const LEAST_LINE_CHARS = 40;
const REASON_CHARS = 100;
/** The share of the budget that each part may take, so that a long ledger leaves room for the notes. */
const SHARE = { ledger: 0.45, lastLedger: 0.28, handOff: 0.25, unfinished: 0.12 };
const LIST = /^(?:Commands that failed|Commits|Notes saved): /;
const FILES = /^Files changed: /;
const FILES_CHARS = 90;

export interface Item {
  heading: string;
  entry?: Entry;
  line(verdict: Verdict | undefined): string;
}

export function whereWorkStopped(context: HookContext, budget: number): Item[] {
  const { event, store } = context;
  if (event.source === "resume") return [];
  // A subagent gets the ledger of the conversation that started it.
  const own = event.source === "compact" ? event.conversation : event.parent;
  const ownLedger = own && ledgerOf(store, own);
  if (ownLedger && !isGlobalChat(ownLedger)) {
    const heading = event.parent ? "The conversation that started you:" : "This conversation so far:";
    return [diaryItem(heading, ownLedger, budget * SHARE.ledger), ...handOff(context, ownLedger, budget)];
  }
  if (event.source === "compact") return [];
  const past = pastConversations(context);
  if (event.source === "clear") return pointer("Before /clear:", justCleared(past, context));
  const [last, unfinished] = workInHand(past);
  const running = pointer("Still running elsewhere:", past[0]?.running ? past[0] : undefined);
  if (!last) return [...handOff(context, undefined, budget), ...running];
  return [
    diaryItem(stoppedHeading(last), inShort(last.ledger), budget * SHARE.lastLedger),
    ...handOff(context, last.ledger, budget),
    ...(unfinished ? [unfinishedItem(unfinished, budget * SHARE.unfinished)] : []),
    ...running,
  ];
}

/** What the brief says of the open work, at length. */
export function openWork(context: HookContext, budget: number): Item[] {
  const past = pastConversations(context);
  // Someone who asks has left the other conversation, even if its client never said so.
  const [last, ...unfinished] = workInHand(past.map((each) => ({ ...each, running: false })));
  return [
    ...(last ? [diaryItem(stoppedHeading(last), last.ledger, budget / 2)] : []),
    ...handOff(context, last?.ledger, budget),
    ...unfinished.map((each) => unfinishedItem(each, budget * SHARE.handOff)),
  ];
}

function stoppedHeading({ conversation }: PastConversation): string {
  return `Where work stopped, ${ago(conversation.last_at)}:`;
}

/** A ledger without its lists, except for the first few files. Git has the rest. */
function inShort(ledger: Entry): Entry {
  const lines = ledger.text.split("\n").filter((line) => !LIST.test(line));
  return { ...ledger, text: lines.map((line) => (FILES.test(line) ? clip(line, FILES_CHARS) : line)).join("\n") };
}

function unfinishedItem({ ledger, conversation }: PastConversation, maxBytes: number): Item {
  const goal = ledger.text.split("\n").filter((line) => line.startsWith("Goal: "));
  const text = [...goal, `Left to do: ${openWorkOf(conversation)}`].join("\n");
  return diaryItem("Also unfinished:", { ...ledger, text }, maxBytes);
}

/** The latest diary entry that an agent wrote, unless it is older than the conversation of the ledger. */
function handOff({ store, project }: HookContext, ledger: Entry | undefined, budget: number): Item[] {
  const written = project && latestHandOff(store, project, ledger?.created_at ?? 0);
  if (!written || written.pinned) return [];
  return [diaryItem("Hand-off:", written, budget * SHARE.handOff)];
}

function pointer(heading: string, past: PastConversation | undefined): Item[] {
  if (!past) return [];
  const { client, last_at } = past.conversation;
  const where = `\`get\` ${shortId(past.ledger.id)} for its ledger`;
  return [{ heading: "", line: () => `${heading} a ${titleOf(client)} conversation, ${ago(last_at)}; ${where}.` }];
}

/** Shortens the longest lines first, so that every part of a ledger shows. */
function diaryItem(heading: string, entry: Entry, maxBytes: number): Item {
  const line = (verdict: Verdict | undefined): string => {
    const head = entryHead(entry, verdict, REASON_CHARS);
    const lines = entry.text.slice(0, 4 * maxBytes).split(/\n+/);
    const within = (chars: number): string => `${head} ${lines.map((each) => clip(each, chars)).join("\n")}`;
    let chars = Math.floor(maxBytes);
    while (chars > LEAST_LINE_CHARS && Buffer.byteLength(within(chars)) > maxBytes) chars = Math.floor(chars * 0.9);
    return clip(within(chars), Math.max(Math.floor(maxBytes), head.length + LEAST_LINE_CHARS));
  };
  return { heading, entry, line };
}
