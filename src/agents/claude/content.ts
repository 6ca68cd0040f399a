// Finds the message text and the tool calls in a Claude Code transcript row, including those that are not recorded.

import { isRecord } from "../../base/records.ts";
import { recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import type { ToolUse } from "../transcripts/secret-reads.ts";
import { BOOKKEEPING, type ClaudeRow } from "./rows.ts";

export function claudeWords(row: ClaudeRow): unknown {
  if (!row.message && !BOOKKEEPING.test(stringOf(row.type) ?? "")) return row;
  const content = row.message?.content;
  const thoughts = recordsOf(content).map((block) => block.thinking);
  return [textOf(content), thoughts, row.attachment?.prompt, row.toolUseResult?.answers];
}

export function claudeToolUses({ message, attachment }: ClaudeRow): ToolUse[] {
  // A file that the person mentioned with `@`, or that changed while the agent had it open.
  if (attachment?.filename) {
    const content = [attachment.content?.file?.content, attachment.snippet];
    return [{ input: { filename: attachment.filename, content } }];
  }
  return recordsOf(message?.content).flatMap((block): ToolUse[] => {
    if (block.type === "tool_use" && isRecord(block.input)) return [{ id: stringOf(block.id), input: block.input }];
    if (block.type !== "tool_result") return [];
    const rewriteOutput: ToolUse["rewriteOutput"] = (change) => {
      const text = textOf(block.content);
      const [status = ""] = /^Exit code \d+\n?/.exec(text) ?? [];
      block.content = status + change(text.slice(status.length));
    };
    return [{ id: stringOf(block.tool_use_id), rewriteOutput }];
  });
}
