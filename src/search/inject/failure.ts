import { withoutFenced } from "../../base/fence.ts";
import { recallForFailure } from "../recall/failure.ts";
import { type HookContext, Injection, promptDeadline } from "./injection.ts";

const COMMAND_CHARS = 500;

/** What helped when a command failed in this way before. */
export async function recall(context: HookContext): Promise<Injection> {
  const { event, marks, settings } = context;
  const injection = new Injection();
  if (!event.failure || settings.prompt_excerpts < 1) return injection;
  const request = {
    ...context,
    except: marks.given,
    liveSession: { id: event.conversation, since: marks.compactedAt },
    deadline: promptDeadline(settings),
  };
  const { command, output } = event.failure;
  for (const { seq, line } of await recallForFailure(request, command.slice(0, COMMAND_CHARS), withoutFenced(output))) {
    injection.add("This error was seen before:", line, seq);
  }
  return injection;
}
