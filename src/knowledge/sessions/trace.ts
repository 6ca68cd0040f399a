// The tool calls of one prompt make one short message, which grows as they are read.
import { isAbsolute, relative } from "node:path";
import type { TranscriptEvent } from "../../agents/transcripts/types.ts";
import { clip, oneLine } from "../../base/text.ts";

export const TRACE_SPEAKER = "tools";

const COMMAND_CHARS = 120;
/** The length at which a trace stops growing. Failures, edits and commits outlast routine calls, and ids outlast those. */
export const TRACE_CHARS = { routine: 400, important: 1200, ids: 2000 };

/** Adding an event again changes nothing, so a transcript can be read twice. */
export function extendTrace(trace: string, event: TranscriptEvent, root: string): string {
  const ids = (event.kind === "command" && event.ids) || (event.kind === "commit" && event.hash && [event.hash]) || [];
  const printed = ids.length > 0 ? `printed ${ids.map(oneLine).join(" ")}` : undefined;
  const isImportant = event.kind === "edit" || event.kind === "commit" || ("failed" in event && event.failed);
  const limit = TRACE_CHARS[printed ? "ids" : isImportant ? "important" : "routine"];
  return withLine(withLine(trace, lineOf(event, root), limit), printed, limit + COMMAND_CHARS);
}

function withLine(trace: string, line: string | undefined, limit: number): string {
  if (!line || trace.length >= limit || trace.split("\n").includes(line)) return trace;
  return trace ? `${trace}\n${line}` : line;
}

export function shortCommand(command: string): string {
  return clip(oneLine(command), COMMAND_CHARS);
}

export function pathWithin(root: string, path: string): string {
  const inside = isAbsolute(path) ? relative(root, path) : path;
  return oneLine(inside.startsWith("../") ? path : inside);
}

function lineOf(event: TranscriptEvent, root: string): string | undefined {
  const failure = "failed" in event && event.failed ? ` (failed${event.error ? `: ${oneLine(event.error)}` : ""})` : "";
  switch (event.kind) {
    case "command":
      return `ran ${shortCommand(event.command)}${failure}`;
    case "edit":
      return `${failure ? "editing" : "edited"} ${pathWithin(root, event.path)}${failure}`;
    case "read":
      return `read ${pathWithin(root, event.path)}${failure}`;
    case "commit":
      return `committed ${oneLine(event.subject)}`;
    case "tool":
      return failure ? `called ${oneLine(event.name)}${failure}` : undefined;
    default:
      return undefined;
  }
}
