// What our own plugins send. They use the common fields with our names for the events, and read the answer as text.
import { filesEditedWith, type Tools } from "../steps/tools.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { numberOf, stringOf, textOf } from "../transcripts/json.ts";
import { commonWire } from "./common-wire.ts";
import { EVENT_NAMES, type HookWire } from "./events.ts";

/** `transcriptOf` is for a plugin that cannot name the transcript itself. */
export function pluginWire(tools: Tools, transcriptOf?: (conversation: string) => string): HookWire {
  const { parse } = commonWire({
    events: { ...Object.fromEntries(EVENT_NAMES.map((name) => [name, name])), tool: "tool" },
    adapt(payload) {
      const conversation = stringOf(payload.agent_id) ?? stringOf(payload.session_id);
      return { transcript_path: conversation && transcriptOf?.(conversation), ...payload };
    },
    editedFiles: filesEditedWith(tools),
    outputOfFailure: ({ output, failed }, command) =>
      failed || hasFailedUnseen(command, textOf(output)) ? textOf(output) : undefined,
    windowOf: ({ window }) => numberOf(window),
  });
  return { parse, answer: (_, context) => context };
}
