import { isRecord } from "../../base/records.ts";
import type { Tools } from "../steps/tools.ts";
import { fieldsOf, numberOf, parseRecord, textOf } from "../transcripts/json.ts";

/** Hooks and transcript files have the capitalised names, and the editor's database has the others. */
export const TOOLS: Tools = {
  command: ["Shell", "run_terminal_cmd", "run_terminal_command", "run_terminal_command_v2"],
  edit: ["Write", "StrReplace", "Edit", "MultiEdit", "ApplyPatch"].concat([
    "write",
    "search_replace",
    "edit_file",
    "edit_file_v2",
    "apply_patch",
  ]),
  read: ["Read", "ReadFile", "read_file", "read_file_v2"],
};

/** A command's result is JSON, or that JSON as text. */
export function commandOutcome(result: unknown): { output: string; exitCode?: number } {
  const fields = typeof result === "string" ? parseRecord(result) : result;
  if (!isRecord(fields)) return { output: textOf(result) };
  const { output, stdout, stderr, exitCode, exitCodeV2 } = fieldsOf(fields);
  return { output: textOf(output ?? [stdout, stderr]), exitCode: numberOf(exitCodeV2 ?? exitCode) };
}

/** A call to our own server must be known as one, under whichever prefix the server is listed. */
export function callOf(name: string, input: unknown): [name: string, input: unknown] {
  const { server, toolName, arguments: given } = fieldsOf(input);
  const [whole, own] = name === "CallMcpTool" ? [`mcp_${textOf(server)}_${textOf(toolName)}`, given] : [name, input];
  return [whole.replace(/^mcp.*moorline[-_]+(?=\w+$)/, "mcp_moorline_"), own];
}
