// How each client states what its model used. Both repeat themselves, so an id here is the same for every repeat.
import type { ClaudeRow } from "./claude-wire.ts";
import type { CodexPayload } from "./codex-wire.ts";
import { digest, isRecord, stringOf } from "./json.ts";
import type { Recorder } from "./recorder.ts";
import type { Tokens } from "./types.ts";

const REPORTED_KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];
const CODEX_KINDS = ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"];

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

export function readCodexRecord(payload: CodexPayload, recorder: Recorder): void {
  const { state } = recorder;
  state.hasUsageRecords = true;
  const turn = stringOf(payload.turn_id) ?? state.promptId;
  const id = digest(JSON.stringify([turn, payload.response_id, payload.thread_token_usage]));
  recorder.response(`codex:${id}`, stringOf(payload.model) ?? state.model, fromCodex(codexCounts(payload.usage)));
}

/** Older files have only a running total, which repeats on resume and around a compaction. */
export function readCodexTotal({ info }: CodexPayload, recorder: Recorder): void {
  const { state } = recorder;
  if (state.hasUsageRecords || !isRecord(info?.total_token_usage)) return;
  const before = state.runningTotal;
  const total = codexCounts(info.total_token_usage);
  state.runningTotal = total;
  // A current fork holds none of its origin's rows, yet may open by repeating that total.
  if (!before && !state.legacy && state.conversation?.relation === "fork") return;
  const growth = before && total.map((amount, index) => amount - (before[index] ?? 0));
  const counts = growth?.every((amount) => amount >= 0) ? growth : codexCounts(info.last_token_usage);
  const turn = state.promptId ?? state.legacy?.scope ?? state.conversation?.id;
  recorder.response(`codex:${digest(JSON.stringify([turn, total]))}`, state.model, fromCodex(counts));
}

function codexCounts(usage: unknown): number[] {
  return CODEX_KINDS.map((kind) => tokensAt(usage, kind));
}

/** Codex's input includes what was read from the cache and written to it. */
function fromCodex([input = 0, cacheRead = 0, cacheWrite = 0, output = 0]: number[]): Tokens {
  return { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheRead, cacheWrite, cacheWriteHour: 0 };
}

function tokensAt(usage: unknown, kind: string): number {
  const amount = isRecord(usage) ? usage[kind] : undefined;
  return typeof amount === "number" && Number.isSafeInteger(amount) && amount > 0 ? amount : 0;
}
