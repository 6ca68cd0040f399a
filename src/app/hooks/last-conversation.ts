import { type ConversationRow, isRunning } from "../../knowledge/sessions/conversations.ts";
import { conversationsWithLedgers, ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import { readSpooled, spooled } from "../../knowledge/sessions/spool.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { readHead } from "../../store/projects/checkout.ts";
import type { HookContext } from "./injection.ts";

const CONSIDERED = 30;
const SPOOLED_READ = 30;
const JUST_ENDED_MS = 60_000;

export interface Past {
  conversation: ConversationRow;
  ledger: Entry;
  running: boolean;
}

/** The project's other conversations that have a ledger, the nearest first. */
export function pastConversations({ store, settings, event, project, checkout }: HookContext): Past[] {
  if (!project || !checkout) return [];
  // A client can start before the worker has heard that the last one ended. Read first, so that none slips between.
  const unheard = spooled(settings.home).slice(-SPOOLED_READ).map(readSpooled);
  const here = { project: project.seq, root: checkout.root, branch: readHead(checkout).branch };
  const rows = conversationsWithLedgers(store, here, event.conversation, CONSIDERED);
  return rows.flatMap((row) => {
    const latest = unheard.findLast((record) => record?.conversation === row.id);
    const ended = latest?.event === "end";
    const conversation: ConversationRow = latest
      ? { ...row, seen_at: latest.at, is_open: ended ? 0 : row.is_open }
      : row;
    const ledger = ledgerOf(store, row.id);
    return ledger ? [{ conversation, ledger, running: isRunning(conversation, settings.running_minutes) }] : [];
  });
}

/** The payload does not say which conversation `/clear` left, and an agent may report its end only a minute later. */
export function justCleared(past: Past[], { event, checkout }: HookContext): Past | undefined {
  return past
    .filter(({ conversation }) => conversation.client === event.client && conversation.root === checkout?.root)
    .filter(({ conversation }) => conversation.is_open || Date.now() - conversation.seen_at < JUST_ENDED_MS)
    .sort((a, b) => b.conversation.seen_at - a.conversation.seen_at)[0];
}
