import { requestIn } from "../../agents/transcripts/client-text.ts";
import { withoutFenced } from "../../base/fence.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { inheritedEntries } from "../../knowledge/sessions/inherited-context.ts";
import { recallForPrompt } from "../../search/recall/prompt.ts";
import { type HookContext, Injection, promptDeadline } from "./injection.ts";

export async function recall(context: HookContext): Promise<Injection> {
  const { event, marks, settings, store } = context;
  const recalled = await recallForPrompt({
    ...context,
    prompt: stripPrivate(requestIn(withoutFenced(event.prompt))),
    except: [...marks.given, ...inheritedEntries(store, event.conversation, marks.compactedAt)],
    liveSession: { id: event.conversation, since: marks.compactedAt },
    deadline: promptDeadline(settings),
  });
  const injection = new Injection();
  for (const { seq, line } of recalled) injection.add("Possibly relevant (`get` an id for the rest):", line, seq);
  return injection;
}
