// Converts the events and model calls of older Codex transcripts into the finished items that current ones contain.

import { isRecord } from "../../base/records.ts";
import { digest, numberOf, parseRecord, stringOf, textOf } from "../transcripts/json.ts";
import { patchedFiles } from "../transcripts/patch.ts";
import type { Recorder } from "../transcripts/recorder.ts";
import { commandLine } from "../transcripts/secret-commands.ts";
import { commandCall, fileCall } from "../transcripts/tool-calls.ts";
import type { ToolCall } from "../transcripts/types.ts";
import type { Finished } from "./items.ts";
import type { CodexItem, CodexPayload } from "./rows.ts";
import type { CodexState } from "./state.ts";

const SHELL_TOOLS: unknown[] = ["shell", "shell_command", "exec_command", "container.exec"];
const DECLINED = /^(?:exec command |patch )?rejected by user/;
export const OUTPUT_HEADER = /^(?:.*\n){1,6}?Output:\n?/;

export function itemOfEvent(event: CodexPayload, recorder: Recorder<CodexState>): CodexItem | undefined {
  const id = stringOf(event.call_id);
  switch (event.type) {
    case "user_message":
      return { type: "UserMessage", id: nextId(recorder, event.message), content: event.message };
    case "agent_message":
      return { type: "AgentMessage", id: nextId(recorder, event.message), content: event.message };
    case "agent_reasoning":
      return { type: "Reasoning", id: nextId(recorder, event.text), summary_text: event.text };
    case "context_compacted":
      return { type: "ContextCompaction", id: nextId(recorder, "") };
    case "exec_command_end":
      recorder.take(id ?? "");
      return { ...event, type: "CommandExecution", id };
    case "patch_apply_end":
      recorder.take(id ?? "");
      return { ...event, type: "FileChange", id, status: event.success === false ? "failed" : "completed" };
    case "mcp_tool_call_end": {
      const { Ok: result, Err: message } = event.result ?? {};
      const status = message === undefined ? "completed" : "failed";
      return { ...event.invocation, type: "McpToolCall", id, status, result, error: { message } };
    }
    default:
      return undefined;
  }
}

/**
 * Makes an id for a message from its position in its turn, since a fork copies rows with new timestamps. The oldest
 * files have no turn ids either, so there the text is hashed too: otherwise a fork's own messages would get the same
 * ids as its parent's later ones.
 */
function nextId({ state }: Recorder<CodexState>, text: unknown): string {
  state.legacy ??= { scope: state.conversation?.id ?? "", count: 0 };
  const { scope, count } = state.legacy;
  state.legacy.count++;
  return digest(scope, String(count), state.promptId ? "" : textOf(text));
}

/** Remembers a model's call to the shell or the patch tool, and returns the finished item once its output arrives. */
export function itemOfResponse(response: CodexPayload, recorder: Recorder<CodexState>): Finished | undefined {
  const id = stringOf(response.call_id);
  if (!id) return undefined;
  if (response.output === undefined) {
    const call = callOf(response, recorder);
    if (call) recorder.begin(id, call);
    return undefined;
  }
  const call = recorder.take(id);
  if (!call) return undefined;
  const { output, exitCode, session } = parseOutput(textOf(response.output));
  if (session) {
    recorder.begin(`session ${session}`, call);
    return undefined;
  }
  // A call that was refused or could not start has a bare message and no exit code.
  const status = exitCode === 0 ? "completed" : DECLINED.test(output) ? "declined" : "failed";
  if (call.kind === "command") {
    const item = { type: "CommandExecution", id, status, command: call.command, exit_code: exitCode };
    return { item: { ...item, aggregated_output: output }, call };
  }
  const changes = Object.fromEntries(call.kind === "edit" ? call.paths.map((path) => [path, {}]) : []);
  return { item: { type: "FileChange", id, status, changes, stderr: exitCode === 0 ? "" : output } };
}

function callOf(
  { name, input, arguments: json, action }: CodexPayload,
  recorder: Recorder<CodexState>,
): ToolCall | undefined {
  const given = isRecord(action) ? action : (parseRecord(textOf(json)) ?? {});
  const command = commandLine(given.cmd ?? given.command);
  if (name === "apply_patch" || command.startsWith("apply_patch")) {
    const patch = textOf(input ?? given.input) || command;
    return fileCall("edit", patchedFiles(patch));
  }
  // A slow command's result arrives as the output of a later `write_stdin` call that polls its session.
  if (name === "write_stdin") return recorder.take(`session ${numberOf(given.session_id)}`);
  return command && (action || SHELL_TOOLS.includes(name)) ? commandCall(command) : undefined;
}

function parseOutput(text: string): { output: string; exitCode?: number; session?: string } {
  const wrapped = text.startsWith('{"output"') ? parseRecord(text) : undefined;
  if (isRecord(wrapped?.metadata)) {
    return { output: textOf(wrapped.output), exitCode: numberOf(wrapped.metadata.exit_code) };
  }
  const [header = ""] = OUTPUT_HEADER.exec(text) ?? [];
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const session = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  return { output: text.slice(header.length), exitCode: code ? Number(code) : undefined, session };
}
