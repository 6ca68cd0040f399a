import { isRecord } from "../../base/records.ts";
import { commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { filesEditedWith } from "../steps/tools.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { textOf } from "../transcripts/json.ts";
import { commandOutcome, TOOLS, withoutHookContext } from "./tools.ts";

export const wire: HookWire = commonWire({
  // `BeforeTool` cannot add context, and `PreCompress` fires before every request.
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    AfterTool: "tool",
    AfterAgent: "turn-end",
    SessionEnd: "end",
  },
  adapt: (payload) => ({
    ...payload,
    // Without a terminal, the brief is put in front of the prompt.
    prompt: withoutHookContext(textOf(payload.prompt)),
    // On resuming, the start names a file that is never written.
    ...(payload.source === "resume" && { transcript_path: undefined }),
  }),
  forgetsOnResume: true,
  editedFiles: filesEditedWith(TOOLS),
  outputOfFailure({ tool_response: response }, command) {
    const { output, exitCode } = commandOutcome(textOf(isRecord(response) && response.llmContent));
    return exitCode !== 0 || hasFailedUnseen(command, output) ? output : undefined;
  },
});
