import { isRecord } from "../../base/records.ts";
import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { numberOf, stringOf } from "../transcripts/json.ts";

export const wire: HookWire = commonWire({
  events: { ...COMMON_EVENTS, PostToolUseFailure: "failure" },
  promptIdField: "prompt_id",
  editedFiles(tool, input) {
    const path = stringOf(input.file_path ?? input.notebook_path);
    return path && /Edit$|^Write$/.test(tool) ? [path] : [];
  },
  outputOfFailure: ({ error, is_interrupt }) =>
    is_interrupt ? undefined : stringOf(error)?.replace(/^Exit code \d+\n?/, ""),
  namesParentTranscript: true,
  windowOf: ({ context_window }) =>
    isRecord(context_window) ? numberOf(context_window.context_window_size) : undefined,
});
