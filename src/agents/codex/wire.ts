import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { stringOf } from "../transcripts/json.ts";
import { patchedFiles } from "../transcripts/patch.ts";
import { outputOfFailure } from "./failed-command.ts";

export const wire: HookWire = commonWire({
  // Codex has no event for a failure, so each command is looked at.
  events: { ...COMMON_EVENTS, PostToolUse: "failure" },
  promptIdField: "turn_id",
  editedFiles: (tool, input) => (tool === "apply_patch" ? patchedFiles(stringOf(input.command) ?? "") : []),
  outputOfFailure,
});
