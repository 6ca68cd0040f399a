// Finds the message text and the tool calls in a Claude Code transcript row, including those that are not recorded.

import { isRecord } from "../../base/records.ts";
import { recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import type { ToolUse } from "../transcripts/secret-reads.ts";
import { isRefusal, wordsInToolUse } from "./replies.ts";
import { BOOKKEEPING, type ClaudeBlock, type ClaudeRow } from "./rows.ts";

export function claudeWords(row: ClaudeRow): unknown {
  if (!row.message && !BOOKKEEPING.test(stringOf(row.type) ?? "")) return row;
  const content = row.message?.content;
  const blocks = recordsOf(content).map((block: ClaudeBlock) => [block.thinking, wordsInToolUse(block)]);
  const { answers, annotations, plan } = row.toolUseResult ?? {};
  const queued = row.type === "queue-operation" && textOf(row.content);
  return [textOf(content), blocks, row.attachment?.prompt, queued, answers, annotations, plan];
}

export function claudeToolUses({ message, attachment }: ClaudeRow): ToolUse[] {
  // A file that the person mentioned with `@`, or that changed while the agent had it open.
  if (attachment?.filename) {
    const content = [attachment.content?.file?.content, attachment.snippet];
    return [{ input: { filename: attachment.filename, content } }];
  }
  return recordsOf(message?.content).flatMap((block): ToolUse[] => {
    if (block.type === "tool_use" && isRecord(block.input)) return [{ id: stringOf(block.id), input: block.input }];
    // A refused call has no output, so the person's reason is kept even if the call was on a secret file.
    if (block.type !== "tool_result" || isRefusal(block)) return [];
    const rewriteOutput: ToolUse["rewriteOutput"] = (change) => {
      const text = textOf(block.content);
      const [status = ""] = /^Exit code \d+\n?/.exec(text) ?? [];
      block.content = status + change(text.slice(status.length));
    };
    return [{ id: stringOf(block.tool_use_id), rewriteOutput }];
  });
}
