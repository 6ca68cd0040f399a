// Words typed while the agent works, in the versions of Claude Code that record them only as `queue-operation` rows.
//
// `enqueue` has the text. Then `remove` hands it to the agent in mid-turn, `dequeue` makes it the next prompt, which
// gets a row of its own, or `popAll` puts it back in the input box.
import { cleanTurn } from "../transcripts/clean.ts";
import { parsePrompt } from "../transcripts/client-text.ts";
import { digest, textOf } from "../transcripts/json.ts";
import type { QueuedWords, ReaderState } from "../transcripts/types.ts";
import type { ClaudeRow } from "./rows.ts";

/** The most that wait in a cursor. */
const QUEUED = 32;
/** The client runs these itself, and the agent is never given them in mid-turn. */
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

export function noteQueueOperation(row: ClaudeRow, state: ReaderState): void {
  const at = timeOf(row);
  if (!at) return;
  const queued = state.queued ?? [];
  // The client's own notices are not followed. They leave the queue with the person's words, or after them.
  const next = queued.find(({ deliveredAt }) => deliveredAt === undefined);
  if (row.operation === "enqueue") {
    const { typed } = parsePrompt(row.content);
    const text = SLASH_COMMAND.test(typed) ? "" : cleanTurn(typed);
    // The row has no id. This one leaves out the conversation, which a fork changes, and the text, which may be secret.
    const sourceId = `claude:${digest(state.promptId ?? "", String(at), String(queued.length))}`;
    if (text) state.queued = [...queued, { sourceId, at, promptId: state.promptId, text }].slice(-QUEUED);
  } else if (row.operation === "remove" && row.content === undefined) {
    if (next) next.deliveredAt = at;
  } else {
    // A version that says what it removes writes an attachment for whatever it delivers.
    state.queued = queued.filter((words) => (row.operation === "popAll" ? words.deliveredAt : words !== next));
  }
}

/**
 * Takes the words that were delivered before this row was made. They wait until then because an attachment may still
 * bring them, with an id that forks share.
 */
export function takeDelivered(row: ClaudeRow, state: ReaderState): QueuedWords[] {
  const due = state.queued?.filter(({ deliveredAt = Infinity }) => deliveredAt < timeOf(row)) ?? [];
  if (due.length > 0) state.queued = state.queued?.filter((words) => !due.includes(words));
  return due;
}

function timeOf({ timestamp }: ClaudeRow): number {
  return Date.parse(textOf(timestamp)) || 0;
}
