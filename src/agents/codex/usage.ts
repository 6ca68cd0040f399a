// Reads token usage from Codex's rows. The rows repeat it, so every repeat gets the same id and counts once.

import { isRecord } from "../../base/records.ts";
import { digest, stringOf, tokensAt } from "../transcripts/json.ts";
import type { Recorder } from "../transcripts/recorder.ts";
import type { Tokens } from "../transcripts/types.ts";
import type { CodexPayload } from "./rows.ts";
import type { CodexState } from "./state.ts";

const CODEX_KINDS = ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"];

export function readCodexRecord(payload: CodexPayload, recorder: Recorder<CodexState>): void {
  const { state } = recorder;
  state.hasUsageRecords = true;
  const turn = stringOf(payload.turn_id) ?? state.promptId;
  const id = digest(JSON.stringify([turn, payload.response_id, payload.thread_token_usage]));
  recorder.response(`codex:${id}`, stringOf(payload.model) ?? state.model, fromCodex(codexCounts(payload.usage)));
}

/** Older files have only a running total, which repeats on resume and around a compaction. */
export function readCodexTotal({ info }: CodexPayload, recorder: Recorder<CodexState>): void {
  const { state } = recorder;
  if (state.hasUsageRecords || !isRecord(info?.total_token_usage)) return;
  const before = state.runningTotal;
  const total = codexCounts(info.total_token_usage);
  state.runningTotal = total;
  // A fork in the current format copies none of its origin's rows, but its first total may be the origin's.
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
