// Reads token usage from Claude Code's rows. The rows repeat it, so every repeat gets the same id and counts once.

import { isRecord } from "../../base/records.ts";
import { digest, stringOf, tokensAt } from "../transcripts/json.ts";
import type { Recorder } from "../transcripts/recorder.ts";
import type { ClaudeRow } from "./rows.ts";

const REPORTED_KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

/** Every block of a message has a row of its own, which repeats the message's usage. */
export function readClaudeUsage({ message, uuid }: ClaudeRow, recorder: Recorder): void {
  const usage = message?.usage;
  const cacheWrite = tokensAt(usage, "cache_creation_input_tokens");
  recorder.response(`claude:${stringOf(message?.id) ?? uuid}`, stringOf(message?.model), {
    input: tokensAt(usage, "input_tokens"),
    output: tokensAt(usage, "output_tokens"),
    cacheRead: tokensAt(usage, "cache_read_input_tokens"),
    cacheWrite,
    cacheWriteHour: Math.min(cacheWrite, tokensAt(usage?.cache_creation, "ephemeral_1h_input_tokens")),
  });
}

export function readClaudeTotal(row: ClaudeRow, recorder: Recorder): void {
  const { totalCostUSD: cost, modelUsage, startTime, sessionId } = row;
  if (typeof cost !== "number" || !Number.isFinite(cost) || cost < 0 || !isRecord(modelUsage)) return;
  const counts = Object.values(modelUsage).flatMap((usage) => REPORTED_KINDS.map((kind) => tokensAt(usage, kind)));
  const tokens = counts.reduce((sum, each) => sum + each, 0);
  const chain = JSON.stringify([startTime ?? sessionId]);
  recorder.total(`claude:${digest(JSON.stringify([chain, sessionId, tokens, cost]))}`, { chain, cost, tokens });
}
