// What an agent's tools do, for its wire and its reader alike. Hooks import this file, so it stays light.
import { isRecord } from "../../base/records.ts";
import { stringOf } from "../transcripts/json.ts";
import { patchedFiles } from "../transcripts/patch.ts";

/** The names of the agent's tools of each kind. A command's text is in the `command` of its input. */
export type Tools = Record<"command" | "edit" | "read", string[]>;

export const PATH_FIELDS = ["file_path", "filePath", "absolute_path", "path", "paths", "file_paths", "files"];
const PATCH_FIELDS = ["patch", "patchText", "input"];

/** The files that a tool's input names, as they were written. The input of a patching tool may be the bare patch. */
export function pathsIn(input: unknown): string[] {
  if (!isRecord(input)) return patchedFiles(stringOf(input) ?? "");
  const named = PATH_FIELDS.flatMap((field) => input[field]).map((each) => (isRecord(each) ? each.path : each));
  const patched = PATCH_FIELDS.flatMap((field) => patchedFiles(stringOf(input[field]) ?? ""));
  return [...named.flatMap((path) => stringOf(path) ?? []), ...patched];
}

export function filesEditedWith(tools: Tools): (tool: string, input: unknown) => string[] {
  return (tool, input) => (tools.edit.includes(tool) ? pathsIn(input) : []);
}
