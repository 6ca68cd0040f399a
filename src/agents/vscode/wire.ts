import { folderOfWorkspace } from "../editors/workspace.ts";
import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { stringOf, textOf } from "../transcripts/json.ts";
import { storageOf } from "./folder.ts";
import { commandOutcome, editedFiles } from "./tools.ts";

export const wire: HookWire = commonWire({
  events: { ...COMMON_EVENTS, PostToolUse: "failure" },
  adapt(payload) {
    const storage = storageOf(textOf(payload.transcript_path));
    // A hook with no folder runs in the home, which is not where the work is.
    const cwd = stringOf(payload.cwd) ?? (storage && folderOfWorkspace(storage));
    return cwd ? { ...payload, cwd } : undefined;
  },
  editedFiles,
  outputOfFailure({ tool_response }, command) {
    const { output, exitCode } = commandOutcome(textOf(tool_response));
    return exitCode || hasFailedUnseen(command, output) ? output : undefined;
  },
  namesParentTranscript: true,
});
