// What our own plugins send. They use the common fields with our names for the events, and read the answer as text.
import { filesEditedWith, type Tools } from "../steps/tools.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { numberOf, textOf } from "../transcripts/json.ts";
import { commonWire } from "./common-wire.ts";
import { EVENT_NAMES, type HookWire } from "./events.ts";

type Payload = Record<string, unknown>;

/** A plugin is kept short, so `complete` gives the fields that it cannot know, or passes on as the agent had them. */
export function pluginWire(tools: Tools, complete?: (payload: Payload) => Payload): HookWire {
  const { parse } = commonWire({
    events: { ...Object.fromEntries(EVENT_NAMES.map((name) => [name, name])), tool: "tool" },
    adapt: (payload) => ({ ...payload, ...complete?.(payload) }),
    editedFiles: filesEditedWith(tools),
    outputOfFailure: ({ output, failed }, command) =>
      failed || hasFailedUnseen(command, textOf(output)) ? textOf(output) : undefined,
    windowOf: ({ window }) => numberOf(window),
  });
  return { parse, answer: (_, context) => context };
}
