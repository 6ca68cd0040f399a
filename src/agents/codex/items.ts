import { resolve } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { isRecord } from "../../base/records.ts";
import { clean, cleanValue } from "../transcripts/clean.ts";
import { numberOf, recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import { EDIT_CHARACTERS, keptInput, type Recorder, TOOL_CHARACTERS } from "../transcripts/recorder.ts";
import { commandLine } from "../transcripts/secret-commands.ts";
import { commandCall, fileCall, mcpCall } from "../transcripts/tool-calls.ts";
import type { ToolCall } from "../transcripts/types.ts";
import type { CodexItem } from "./rows.ts";

/** A finished item. `call` is set if the item ends a pending call, and was parsed from that call's unclipped text. */
export interface Finished {
  item: CodexItem;
  call?: ToolCall;
}

/** Records one finished item. Returns the cleaned copy for the archive, or undefined if there is nothing to archive. */
export function readItem(id: string, { item, call }: Finished, recorder: Recorder): CodexItem | undefined {
  if (item.status === "declined") recorder.state.isRefused = true;
  switch (item.type) {
    case "AgentMessage": {
      const text = recorder.turn(id, "assistant", textOf(item.content));
      return text ? { content: [{ type: "Text", text }] } : undefined;
    }
    case "Plan": {
      const text = recorder.turn(id, "plan", textOf(item.text));
      return text ? { text } : undefined;
    }
    case "Reasoning": {
      const text = recorder.turn(id, "reasoning", textOf(item.summary_text));
      return text ? { summary_text: [text] } : undefined;
    }
    case "ContextCompaction":
      recorder.event(id, { kind: "compaction" });
      return {};
    case "CommandExecution":
      return readCommand(id, { item, call }, recorder);
    case "FileChange":
      return readFileChange(id, item, recorder);
    case "McpToolCall":
      return readMcpCall(id, item, recorder);
    default:
      return undefined;
  }
}

function hasFailed({ status }: CodexItem): boolean {
  return status === "failed" || status === "declined";
}

function folderOf(cwd: unknown): string | undefined {
  const folder = stringOf(cwd);
  return folder?.startsWith("file://") ? decodePercents(folder.slice("file://".length)) : folder;
}

function readCommand(id: string, { item, call }: Finished, recorder: Recorder): CodexItem {
  const command = commandLine(item.command);
  const exitCode = numberOf(item.exit_code);
  const failed = hasFailed(item) || Boolean(exitCode);
  const result = { output: textOf(item.aggregated_output), failed, exitCode };
  const asked = call ?? commandCall(command);
  const output = recorder.finish(id, asked, result);
  // Codex reads files through the shell, and says which commands did no more than that.
  const folder = folderOf(item.cwd) ?? recorder.state.cwd ?? "/";
  const paths = recordsOf(item.parsed_cmd)
    .flatMap((part) => (part.type === "read" && !failed && stringOf(part.path)) || [])
    .map((path) => clean(resolve(folder, path), TOOL_CHARACTERS));
  recorder.finish(`${id}:read`, fileCall("read", paths), { output: "", failed });
  return {
    command: asked.ours && asked.kind === "command" ? asked.command : clean(command, TOOL_CHARACTERS),
    parsed_cmd: paths.map((path) => ({ type: "read", path })),
    status: failed ? "failed" : "completed",
    exit_code: exitCode,
    aggregated_output: output,
  };
}

function readFileChange(id: string, item: CodexItem, recorder: Recorder): CodexItem {
  const changes = isRecord(item.changes) ? item.changes : {};
  const paths = Object.entries(changes)
    .flatMap(([path, change]) => [path, (isRecord(change) && stringOf(change.move_path)) || []].flat())
    .map((path) => resolve(recorder.state.cwd ?? "/", path));
  const failed = hasFailed(item);
  const stderr = recorder.finish(id, fileCall("edit", paths), { output: textOf(item.stderr), failed });
  return { changes: cleanValue(changes, EDIT_CHARACTERS), status: failed ? "failed" : "completed", stderr };
}

function readMcpCall(id: string, item: CodexItem, recorder: Recorder): CodexItem {
  const server = textOf(item.server);
  const tool = textOf(item.tool);
  const failed = hasFailed(item) || item.result?.isError === true;
  const output = textOf(item.result?.content) || textOf(item.error?.message);
  const call = mcpCall(server, tool, item.arguments);
  const text = recorder.finish(id, call, { output, failed });
  return {
    server,
    tool,
    arguments: keptInput(call, item.arguments),
    status: failed ? "failed" : "completed",
    result: { content: [{ type: "text", text }] },
  };
}
