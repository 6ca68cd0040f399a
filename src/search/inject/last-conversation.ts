import { DAY_MS } from "../../base/time.ts";
import { type ConversationRow, isRunning } from "../../knowledge/sessions/conversations.ts";
import type { LedgerFacts } from "../../knowledge/sessions/ledger-facts.ts";
import { conversationsWithLedgers, ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import { readSpooled, spooled } from "../../knowledge/sessions/spool.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { type Checkout, readHead } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { HookContext } from "./injection.ts";

const CONSIDERED = 30;
const SPOOLED_READ = 30;
const RECENT_CONVERSATIONS = 5;
const RECENT_MS = 7 * DAY_MS;
const JUST_ENDED_MS = 60_000;

export interface PastConversation {
  conversation: ConversationRow;
  ledger: Entry;
  running: boolean;
}

/** The project's other conversations that have a ledger: this worktree and branch first, and then the latest. */
export function pastConversations({ store, settings, event, project, checkout }: HookContext): PastConversation[] {
  if (!project || !checkout) return [];
  // The last conversation's end may still be in the spool. The spool is read before the store, so that a record which
  // the worker moves meanwhile is seen in one of them.
  const inSpool = spooled(settings.home).slice(-SPOOLED_READ).map(readSpooled);
  return conversationsHere(store, project, checkout, event.conversation).map(({ conversation: row, ledger }) => {
    const latest = inSpool.findLast((record) => record?.conversation === row.id);
    const ended = latest?.event === "end";
    const conversation: ConversationRow = latest
      ? { ...row, seen_at: latest.at, is_open: ended ? 0 : row.is_open }
      : row;
    return { conversation, ledger, running: isRunning(conversation, settings.running_minutes) };
  });
}

/** The conversations with a ledger as the store has them, without the spool. None is marked as running. */
export function conversationsHere(
  store: Store,
  project: Project,
  checkout: Checkout | undefined,
  except = "",
): PastConversation[] {
  const here = {
    project: project.seq,
    root: checkout?.root ?? "",
    branch: checkout ? readHead(checkout).branch : null,
  };
  return conversationsWithLedgers(store, here, except, CONSIDERED).flatMap((conversation) => {
    const ledger = ledgerOf(store, conversation.id);
    return ledger ? { conversation, ledger, running: false } : [];
  });
}

/**
 * The finished conversations that say most about the work in hand: the last one in which work was done, and any just
 * before it that left something to do. A quick question asked since does not hide them.
 */
export function workInHand(past: PastConversation[]): PastConversation[] {
  const finished = past.filter(({ running }) => !running);
  const since = (finished[0]?.conversation.last_at ?? 0) - RECENT_MS;
  const recent = finished
    .slice(0, RECENT_CONVERSATIONS)
    .filter(
      ({ conversation }, position) => position === 0 || (conversation.last_at >= since && !conversation.is_scripted),
    );
  const last = recent.find(({ conversation }) => didWork(conversation)) ?? recent[0];
  return last ? [last, ...recent.filter((other) => other !== last && openWorkOf(other.conversation))] : [];
}

export function openWorkOf({ ledger }: ConversationRow): string | undefined {
  return factsOf(ledger).open?.[0]?.text;
}

function didWork(conversation: ConversationRow): boolean {
  const { files = [], commits = [], notes = [], goal = [], asked = [] } = factsOf(conversation.ledger);
  const isDiscussion = asked[0]?.from !== goal[0]?.from;
  return files.length + commits.length + notes.length > 0 || isDiscussion || openWorkOf(conversation) !== undefined;
}

function factsOf(ledger: string | null): Partial<LedgerFacts> {
  return JSON.parse(ledger ?? "{}");
}

/**
 * Guesses which conversation `/clear` ended. The payload does not say, and an agent may report the end a minute later.
 */
export function justCleared(past: PastConversation[], { event, checkout }: HookContext): PastConversation | undefined {
  return past
    .filter(({ conversation }) => conversation.client === event.client && conversation.root === checkout?.root)
    .filter(({ conversation }) => conversation.is_open || Date.now() - conversation.seen_at < JUST_ENDED_MS)
    .sort((a, b) => b.conversation.seen_at - a.conversation.seen_at)[0];
}
