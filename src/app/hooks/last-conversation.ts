import { type ConversationRow, isRunning } from "../../knowledge/sessions/conversations.ts";
import { conversationsWithLedgers, ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import { readSpooled, spooled } from "../../knowledge/sessions/spool.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { readHead } from "../../store/projects/checkout.ts";
import type { HookContext } from "./injection.ts";

const CONSIDERED = 30;
const SPOOLED_READ = 30;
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
  const here = { project: project.seq, root: checkout.root, branch: readHead(checkout).branch };
  const rows = conversationsWithLedgers(store, here, event.conversation, CONSIDERED);
  return rows.flatMap((row) => {
    const latest = inSpool.findLast((record) => record?.conversation === row.id);
    const ended = latest?.event === "end";
    const conversation: ConversationRow = latest
      ? { ...row, seen_at: latest.at, is_open: ended ? 0 : row.is_open }
      : row;
    const ledger = ledgerOf(store, row.id);
    return ledger ? [{ conversation, ledger, running: isRunning(conversation, settings.running_minutes) }] : [];
  });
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
