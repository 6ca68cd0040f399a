import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { stringOf } from "../transcripts/json.ts";
import { patchedFiles } from "./patch.ts";

export const wire: HookWire = commonWire({
  events: COMMON_EVENTS,
  promptIdField: "turn_id",
  editedFiles: (tool, input) => (tool === "apply_patch" ? patchedFiles(stringOf(input.command) ?? "") : []),
});
