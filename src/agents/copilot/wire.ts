import { join } from "node:path";
import { isRecord } from "../../base/records.ts";
import { COMMON_EVENTS, commonWire } from "../hooks/common-wire.ts";
import type { HookWire } from "../hooks/events.ts";
import { filesEditedWith } from "../steps/tools.ts";
import { hasFailedUnseen } from "../transcripts/error-lines.ts";
import { fieldsOf, textOf } from "../transcripts/json.ts";
import { sessionsFolder } from "./folder.ts";
import { commandOutcome, TOOLS } from "./tools.ts";

const { parse } = commonWire({
  events: { ...COMMON_EVENTS, PostToolUse: "failure" },
  adapt,
  namesParentTranscript: true,
  forgetsOnResume: true,
  editedFiles: filesEditedWith(TOOLS),
  outputOfFailure({ tool_result: result }, command) {
    const { output, exitCode } = commandOutcome(textOf(fieldsOf(result).text_result_for_llm));
    return exitCode || hasFailedUnseen(command, output) ? output : undefined;
  },
});

export const wire: HookWire = {
  parse,
  // `PreToolUse` takes only the nested context, and the other events only the outer one.
  answer: ({ wireName: hookEventName }, additionalContext) =>
    JSON.stringify({ additionalContext, hookSpecificOutput: { hookEventName, additionalContext } }),
};

function adapt(payload: Record<string, unknown>): Record<string, unknown> | undefined {
  const { hook_event_name: name, parent_agent_id: parent, tool_input: input } = payload;
  // `SubagentStart` comes in another format. A subagent's task and its `Stop` come as if it were a conversation.
  if ((!name && payload.sessionId) || (parent && name === "Stop")) return undefined;
  const session = parent ?? payload.session_id;
  return {
    // Only the end of a turn names the transcript, and a killed client never gets there.
    transcript_path: join(sessionsFolder(process.env), textOf(session), "events.jsonl"),
    ...payload,
    session_id: session,
    hook_event_name: parent && name === "UserPromptSubmit" ? "SubagentStart" : name,
    // A patch comes as bare text.
    tool_input: isRecord(input) ? input : { input },
    // No start follows a compaction, to tell that the context was dropped.
    ...(name === "PreCompact" && { source: "compact" }),
  };
}
