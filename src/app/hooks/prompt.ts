import { withoutFenced } from "../../base/fence.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { recallForPrompt } from "../../search/recall/prompt.ts";
import { type HookContext, Injection, promptDeadline } from "./injection.ts";

export async function recall(context: HookContext): Promise<Injection> {
  const { event, marks, settings } = context;
  const recalled = await recallForPrompt({
    ...context,
    prompt: stripPrivate(withoutFenced(event.prompt)),
    except: [...marks.given, ...inherited(context)],
    liveSession: { id: event.conversation, since: marks.compactedAt },
    deadline: promptDeadline(settings),
  });
  const injection = new Injection();
  for (const { seq, line } of recalled) injection.add("Possibly relevant (`get` an id for the rest):", line, seq);
  return injection;
}

/** What is in this context though stored under another conversation: subagents' reports, and what forks share. */
function inherited({ store, event, marks }: HookContext): number[] {
  const sql = `SELECT seq FROM conversations CROSS JOIN entries ON session = conversations.id
               WHERE parent = ?1 AND created_at >= ?2
               UNION ALL
               SELECT seq FROM conversations CROSS JOIN entries ON session = origin
               WHERE conversations.id = ?1 AND created_at BETWEEN ?2 AND last_at
               UNION ALL
               SELECT seq FROM conversations CROSS JOIN entries ON session = conversations.id
               WHERE origin = ?1 AND kind = 'diary' AND created_at >= ?2`;
  return store.column(sql, event.conversation, marks.compactedAt);
}
