import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { filesEditedWith } from "../steps/tools.ts";
import { numberOf, textOf } from "../transcripts/json.ts";
import { commandOutcome, TOOLS } from "./tools.ts";

export const wire: HookWire = commonWire({
  // The context of `PreToolUse` and `SubagentStart` does not reach the model.
  events: { ...COMMON_EVENTS, PostToolUse: "edit", PostToolUseFailure: "failure" },
  adapt(payload) {
    const prompt = payload.submitted_prompt ?? payload.prompt;
    // The prompt's event fires again, empty, after each round of tools.
    return payload.hook_event_name === "UserPromptSubmit" && prompt === "" ? undefined : { ...payload, prompt };
  },
  forgetsOnResume: true,
  editedFiles: filesEditedWith(TOOLS),
  outputOfFailure: ({ error, is_interrupt }) => (is_interrupt ? undefined : commandOutcome(textOf(error)).output),
  namesParentTranscript: true,
  windowOf: ({ context_limit }) => numberOf(context_limit),
});
