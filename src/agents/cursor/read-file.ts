// A transcript under `agent-transcripts`. It has no ids and no results, and only a prompt may state its time.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { rowsOf } from "../editors/rows.ts";
import { StepList } from "../steps/numbered.ts";
import { type Step, timeOf } from "../steps/step.ts";
import { fieldsOf, recordsOf, textOf } from "../transcripts/json.ts";
import { folderOfProject } from "./project-folder.ts";
import { callOf } from "./tools.ts";

/** Such as "Tuesday, Jun 2, 2026, 3:04 PM (UTC-4)". */
const TIMESTAMP = /^\s*<timestamp>([^<(]*)(?:\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\))?[^<]*<\/timestamp>/;
/** What else a prompt holds, such as attached files and rules, is the client's. */
const QUERY = /<user_query>([\s\S]*)<\/user_query>/;

export function stepsInFile(path: string): Step[] {
  const messages = rowsOf(path).map(({ role, message }) => ({ role, content: fieldsOf(message).content }));
  const id = basename(path, ".jsonl");
  const parentId = /([^/]+)\/subagents\/[^/]+$/.exec(path)?.[1];
  const cwd = folderOfProject(path.replace(/\/agent-transcripts\/.*/, ""), parentId ?? id);
  const changedAt = Math.floor(statSync(path).mtimeMs);
  const at = statedTime(textOf(messages[0]?.content)) ?? changedAt;
  const list = new StepList({ type: "start", id, at, cwd, ...(parentId && { relation: "subagent", parentId }) });
  for (const { role, content } of messages) {
    const text = textOf(content);
    if (role === "user") list.said("user", QUERY.exec(text)?.[1] ?? text.replace(TIMESTAMP, ""), statedTime(text));
    if (role !== "assistant") continue;
    list.said("assistant", text);
    for (const { type, name, input } of recordsOf(content)) {
      if (type === "tool_use") list.called(...callOf(textOf(name), input));
    }
  }
  return list.steps;
}

function statedTime(prompt: string): number | undefined {
  const [stamp, clock = "", sign = "+", hours = "0", minutes = "00"] = TIMESTAMP.exec(prompt) ?? [];
  const zone = stamp?.includes("(UTC") ? ` GMT${sign}${hours.padStart(2, "0")}${minutes}` : "";
  return timeOf(clock.trim() + zone);
}
