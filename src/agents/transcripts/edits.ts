// What a call to a tool wrote into a file. Agents name their tools differently, but the inputs have few shapes.
import { diffArrays } from "diff";
import { recordsOf, stringOf } from "./json.ts";
import { commandLine } from "./secret-commands.ts";

type Input = Record<string, unknown>;

const PATH_FIELDS = ["file_path", "filePath", "notebook_path", "path"];
const OLD_FIELDS = ["old_string", "oldString", "old_str", "old_text", "oldText"];
const NEW_FIELDS = ["new_string", "newString", "new_str", "new_text", "newText", "new_source"];
const WHOLE_FIELDS = ["content", "contents", "file_text"];
const PATCH_FIELDS = ["patch", "patchText", "input", "command"];
const PATCHED_FILE = /^\*\*\* (Add|Update) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?([\s\S]*?)(?=^\*\*\* |$(?![\s\S]))/gm;
/** `cat > FILE <<END` or `cat <<END > FILE`, up to the closing word or to where the archive cut it. */
const HEREDOC =
  /\bcat +(?:(>>?) *(\S+) +<<-? *['"]?(\w+)['"]?|<<-? *['"]?(\w+)['"]? +(>>?) *(\S+)).*\n([\s\S]*?)(?:^\t*\3\4$|$(?![\s\S]))/gm;
const DIFF_MS = 200;

export interface Edit {
  /** As the agent gave it, so it may be relative. */
  path: string;
  /** The text as the edit left it. A line that is not added was there before. */
  lines: { text: string; isAdded: boolean }[];
  /** It wrote all of the file, so some of what it added may have been there before. */
  isWhole: boolean;
}

export function pathIn(input: Input): string | undefined {
  return firstOf(input, PATH_FIELDS) ?? (Array.isArray(input.paths) ? stringOf(input.paths[0]) : undefined);
}

export function editsIn(input: Input, outerPath?: string): Edit[] {
  const path = pathIn(input) ?? outerPath;
  // An archived step has the tool's own fields under `content`.
  const nested = recordsOf([input.edits, input.replacements, input.content].flat());
  if (nested.length > 0) return nested.flatMap((edit) => editsIn(edit, path));
  const patched = PATCH_FIELDS.flatMap((field) => patchedBy(input[field]));
  if (!path || patched.length > 0) return [...patched, ...heredocsIn(commandLine(input.command ?? input.cmd))];
  const [before, after, whole] = [OLD_FIELDS, NEW_FIELDS, WHOLE_FIELDS].map((fields) => firstOf(input, fields));
  if (before || after) return [{ path, lines: replaced(before ?? "", after ?? ""), isWhole: false }];
  const diff = stringOf(input.unified_diff);
  if (diff) return [{ path: stringOf(input.move_path) ?? path, lines: linesOfDiff(diff), isWhole: false }];
  return whole && input.type !== "delete" ? [{ path, lines: replaced("", whole), isWhole: true }] : [];
}

function firstOf(input: Input, fields: string[]): string | undefined {
  return fields.map((field) => stringOf(input[field])).find(Boolean);
}

function replaced(before: string, after: string): Edit["lines"] {
  const linesOf = (text: string): string[] => (text ? text.split("\n").map((line) => line.trim()) : []);
  return (diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_MS }) ?? []).flatMap(
    ({ added, removed, value }) => (removed ? [] : value.map((text) => ({ text, isAdded: added }))),
  );
}

function linesOfDiff(diff: string): Edit["lines"] {
  return diff
    .split("\n")
    .flatMap((line) => (/^(?:-|\+\+\+ |\\)/.test(line) ? [] : { text: line.slice(1), isAdded: line.startsWith("+") }));
}

function patchedBy(value: unknown): Edit[] {
  if (typeof value !== "string" || !value.includes("*** Begin Patch")) return [];
  return Array.from(value.matchAll(PATCHED_FILE), ([, action, path = "", movedTo, diff = ""]) => ({
    path: movedTo ?? path,
    lines: linesOfDiff(diff),
    isWhole: action === "Add",
  }));
}

function heredocsIn(command: string): Edit[] {
  return Array.from(command.matchAll(HEREDOC), ([, arrow, file, , , laterArrow, laterFile, text = ""]) => ({
    path: (file ?? laterFile ?? "").replace(/^["']|["']$/g, ""),
    lines: replaced("", text),
    isWhole: (arrow ?? laterArrow) === ">",
  }));
}
