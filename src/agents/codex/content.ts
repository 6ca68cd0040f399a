// Finds the message text and the tool calls in a Codex transcript row, including those that are not recorded.

import { isRecord } from "../../base/records.ts";
import { parseRecord, stringOf, textOf } from "../transcripts/json.ts";
import type { ToolUse } from "../transcripts/secret-reads.ts";
import { OUTPUT_HEADER } from "./legacy.ts";
import type { CodexItem, CodexPayload, CodexRow } from "./rows.ts";
import { wordsInQuestionCall } from "./said.ts";

type Rewrite = NonNullable<ToolUse["rewriteOutput"]>;

export function codexWords(row: CodexRow): unknown {
  if (!isRecord(row.payload)) return row;
  const payload: CodexPayload = row.payload;
  const { content, text, summary_text } = payload.item ?? payload;
  return [textOf(content), text, summary_text, payload.message, wordsInQuestionCall(payload)];
}

export function codexToolUses({ type, payload }: CodexRow): ToolUse[] {
  if (!payload || typeof payload !== "object") return [];
  if (type === "response_item") return olderToolUses(payload);
  const item: CodexItem = isRecord(payload.item) ? payload.item : payload;
  if (item.command !== undefined) return [commandUse(item)];
  if (isRecord(item.changes)) {
    return Object.entries(item.changes).flatMap(([path, change]) =>
      isRecord(change) ? changeUse(item, path, change) : [],
    );
  }
  const input = item.arguments ?? payload.invocation?.arguments;
  const result = item.result?.Ok ?? item.result;
  const rewriteOutput: Rewrite = (change) => {
    if (isRecord(result)) result.content = [{ type: "text", text: change(textOf(result.content)) }];
  };
  return input || result ? [{ input: isRecord(input) ? input : undefined, rewriteOutput }] : [];
}

function commandUse(item: CodexItem): ToolUse {
  const input = { command: item.command };
  const rewriteOutput: Rewrite = (change) => {
    item.command = input.command;
    item.aggregated_output = change(textOf(item.aggregated_output));
  };
  return { input, rewriteOutput };
}

function changeUse(item: CodexItem, path: string, change: Record<string, unknown>): ToolUse {
  const input = { ...change, path };
  const rewriteOutput: Rewrite = (rewrite) => {
    for (const field of Object.keys(change)) change[field] = (input as Record<string, unknown>)[field];
    // A patch that fails quotes the lines that it expected.
    item.stderr = rewrite(textOf(item.stderr));
  };
  return { input, rewriteOutput };
}

/** Older files give a model's call and its output in two rows, each as one string. */
function olderToolUses(response: CodexPayload): ToolUse[] {
  const id = stringOf(response.call_id);
  if (response.output === undefined) {
    const input = isRecord(response.action) ? response.action : parseRecord(textOf(response.arguments));
    const rewriteOutput: Rewrite = () => {
      if (input && !response.action) response.arguments = JSON.stringify(input);
    };
    return [{ id, input, rewriteOutput }];
  }
  const rewriteOutput: Rewrite = (change) => {
    const text = textOf(response.output);
    const wrapped = text.startsWith('{"output"') ? parseRecord(text) : undefined;
    const [header = ""] = OUTPUT_HEADER.exec(text) ?? [];
    response.output = wrapped
      ? JSON.stringify({ ...wrapped, output: change(textOf(wrapped.output)) })
      : header + change(text.slice(header.length));
  };
  return [{ id, rewriteOutput }];
}
