import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { idOfWords } from "../steps/numbered.ts";
import { filesEditedWith } from "../steps/tools.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { stringOf, textOf } from "../transcripts/json.ts";
import { databaseFile } from "./folder.ts";
import { commandOutcome, TOOLS } from "./tools.ts";

/** A hook before a tool, or at a subagent's start, cannot add context in Cursor. */
const { PreToolUse: _edit, SubagentStart: _subagent, ...BORROWED_EVENTS } = COMMON_EVENTS;

const { parse } = commonWire({
  events: {
    ...BORROWED_EVENTS,
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    postToolUse: "tool",
    postToolUseFailure: "failure",
    stop: "turn-end",
    preCompact: "compaction",
    sessionEnd: "end",
  },
  adapt(payload) {
    const id = stringOf(payload.conversation_id) ?? stringOf(payload.session_id);
    // A user's hooks run in `~/.cursor`, so a window with no folder open has no project.
    const cwd = stringOf(payload.cwd) ?? stringOf([payload.workspace_roots].flat()[0]);
    if (!cwd) return undefined;
    return {
      ...payload,
      session_id: id,
      cwd,
      transcript_path: stringOf(payload.transcript_path) ?? `${databaseFile(process.env)}#${id}`,
      // Transcripts have no ids, so a prompt that must not be recorded is known by its words.
      prompt_id: id && payload.prompt && `cursor:${idOfWords(id, "user", textOf(payload.prompt))}`,
    };
  },
  promptIdField: "prompt_id",
  editedFiles: filesEditedWith(TOOLS),
  outputOfFailure({ tool_output, error_message, is_interrupt, failure_type }, command) {
    if (is_interrupt || failure_type === "permission_denied") return undefined;
    const { output, exitCode } = commandOutcome(tool_output);
    return stringOf(error_message) ?? (exitCode || hasFailedUnseen(command, output) ? output : undefined);
  },
});

export const wire: HookWire = {
  parse,
  answer: ({ name }, context) =>
    JSON.stringify({ ...(name === "prompt" && { continue: true }), additional_context: context }),
};
