import { commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { isRecord, numberOf, stringOf } from "../transcripts/json.ts";

export const wire: HookWire = commonWire({
  events: {
    SessionStart: "start",
    SubagentStart: "subagent-start",
    UserPromptSubmit: "prompt",
    PreToolUse: "edit",
    Stop: "turn-end",
    SubagentStop: "subagent-end",
    PreCompact: "compaction",
    SessionEnd: "end",
  },
  promptIdField: "prompt_id",
  editedFiles(tool, input) {
    const path = stringOf(input.file_path ?? input.notebook_path);
    return path && /Edit$|^Write$/.test(tool) ? [path] : [];
  },
  namesParentTranscript: true,
  windowOf: ({ context_window }) =>
    isRecord(context_window) ? numberOf(context_window.context_window_size) : undefined,
});
