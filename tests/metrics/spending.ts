// Rows that state usage, in the shapes that the clients write.
import { ClaudeTranscript, type CodexTranscript, type TranscriptOptions } from "../support/transcripts.ts";

export type Counts = [input: number, output: number, cacheRead?: number, cacheWrite?: number];

export function claudeReply(
  transcript: ClaudeTranscript,
  counts: Counts,
  { id = crypto.randomUUID() as string, model = "claude-opus-5-6", hour = 0 } = {},
) {
  const [input_tokens, output_tokens, cache_read_input_tokens = 0, cache_creation_input_tokens = 0] = counts;
  const usage = {
    input_tokens,
    output_tokens,
    cache_read_input_tokens,
    cache_creation_input_tokens,
    cache_creation: { ephemeral_1h_input_tokens: hour },
  };
  const message = { id, role: "assistant", model, content: [{ type: "text", text: "Done." }], usage };
  return transcript.row({ type: "assistant", message });
}

export function claudeTotal(transcript: ClaudeTranscript, totalCostUSD: number, inputTokens: number) {
  const modelUsage = { "claude-opus-5-6": { inputTokens } };
  transcript.rows.push({ type: "cost-state", sessionId: transcript.id, totalCostUSD, startTime: 1, modelUsage });
  return transcript;
}

/** A conversation of one response. */
export function spent(counts: Counts, options: TranscriptOptions, model?: string) {
  return claudeReply(new ClaudeTranscript(options).user("Go."), counts, { model });
}

/** Here the input includes what was cached. */
function codexUsage([input_tokens, output_tokens, cached_input_tokens = 0, cache_write_input_tokens = 0]: Counts) {
  return {
    input_tokens,
    output_tokens,
    cached_input_tokens,
    cache_write_input_tokens,
    total_tokens: input_tokens + output_tokens,
  };
}

export function codexRecord(transcript: CodexTranscript, counts: Counts) {
  const record = { turn_id: transcript.promptId, response_id: crypto.randomUUID(), model: "gpt-6.3-astra" };
  return transcript.row("token_usage_record", { ...record, usage: codexUsage(counts) });
}

export function codexTotal(transcript: CodexTranscript, total: Counts, last: Counts) {
  const info = {
    total_token_usage: codexUsage(total),
    last_token_usage: codexUsage(last),
    model_context_window: 10_000,
  };
  return transcript.row("event_msg", { type: "token_count", info });
}
