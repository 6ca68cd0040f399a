import { requestIn } from "../../agents/transcripts/client-text.ts";
import { withoutFenced } from "../../base/fence.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { inheritedEntries } from "../../knowledge/sessions/inherited-context.ts";
import { recallForPrompt } from "../recall/prompt.ts";
import { type HookContext, Injection, promptDeadline } from "./injection.ts";

/** The whole of a prompt that asks for the open work, and names no subject to search for. */
const ASKS_WHERE_WE_WERE =
  /^\W*(?:(?:ok(?:ay)?|so|hi|hey|hello|right|(?:good )?morning|i'm back|remind me|let's|please)\W+){0,3}(?:where (?:were|are|was) (?:we|i)(?: at| up to)?|where (?:did )?(?:we|i) (?:leave off|left off|stop(?:ped)?|get to|were)|what (?:were we|was i|we were) (?:doing|working on)|what(?:['’]s| is| was) (?:still )?(?:left|open|remaining|unfinished)(?: to do)?|(?:pick up|continue|carry on|resume) (?:from )?where (?:we|i|you) (?:left off|stopped)|catch me up)(?: (?:yesterday|last time|again|please))?\W*$/i;
const OPEN_WORK_BYTES = 2400;
const HEADING = {
  notes: "Possibly relevant (`get` an id for the rest):",
  past: "From earlier conversations, latest last (`get` an id for more):",
};

export async function recall(
  context: HookContext,
  choose: typeof recallForPrompt = recallForPrompt,
): Promise<Injection> {
  const { event, marks, settings, store } = context;
  const prompt = stripPrivate(requestIn(withoutFenced(event.prompt)));
  if (settings.prompt_excerpts < 1) {
    context.explain?.("Everything", "the prompt_excerpts setting is 0");
    return new Injection();
  }
  if (ASKS_WHERE_WE_WERE.test(prompt)) return whereWeWere(context);
  const recalled = await choose({
    ...context,
    prompt,
    except: [...marks.given, ...inheritedEntries(store, event.conversation, marks.compactedAt)],
    liveSession: { id: event.conversation, since: marks.compactedAt },
    deadline: promptDeadline(settings),
  });
  const injection = new Injection();
  for (const { seq, line, quoted } of recalled) {
    injection.add(quoted ? HEADING.past : HEADING.notes, line, ...(quoted ?? [seq]));
  }
  return injection;
}

/** Given even if the brief had it, since the brief has it in short. */
async function whereWeWere(context: HookContext): Promise<Injection> {
  const { openWork } = await import("./brief-past.ts");
  const injection = new Injection(OPEN_WORK_BYTES);
  for (const { heading, line, entry } of openWork(context, OPEN_WORK_BYTES)) {
    injection.add(heading, line(undefined), entry?.seq);
    if (entry) context.explain?.(entry, "the prompt asks where the work stood");
  }
  return injection;
}
