import { pathsIn, type Tools } from "../steps/tools.ts";
import { fieldsOf, recordsOf } from "../transcripts/json.ts";

export const TOOLS: Tools = {
  command: ["run_in_terminal"],
  edit: ["replace_string_in_file", "multi_replace_string_in_file", "create_file", "insert_edit_into_file"].concat([
    "apply_patch",
    "edit_notebook_file",
  ]),
  read: ["read_file"],
};

const STATUS = /\n{0,2}Command exited with code (-?\d+)\s*$/;

/** One call may replace text in several files. Each replacement has the fields of a call of its own. */
export function partsOf(input: unknown): unknown[] {
  const replacements = recordsOf(fieldsOf(input).replacements);
  return replacements.length > 0 ? replacements : [input];
}

export function editedFiles(tool: string, input: unknown): string[] {
  return TOOLS.edit.includes(tool) ? partsOf(input).flatMap(pathsIn) : [];
}

export function commandOutcome(text: string): { output: string; exitCode?: number } {
  const status = STATUS.exec(text);
  return status ? { output: text.slice(0, status.index), exitCode: Number(status[1]) } : { output: text };
}
