// The rows of a Codex transcript. Fields are `unknown` because the format guarantees no types.

export interface CodexRow {
  timestamp?: unknown;
  type?: unknown;
  payload?: CodexPayload;
}

export interface CodexPayload extends SessionMeta, CodexItem {
  turn_id?: unknown;
  item?: CodexItem;
  info?: { total_token_usage?: unknown; last_token_usage?: { total_tokens?: unknown }; model_context_window?: unknown };
  model?: unknown;
  response_id?: unknown;
  usage?: unknown;
  thread_token_usage?: unknown;
  // The rest occur in older files only.
  message?: unknown;
  call_id?: unknown;
  name?: unknown;
  input?: unknown;
  output?: unknown;
  action?: unknown;
  success?: unknown;
  invocation?: { server?: unknown; tool?: unknown; arguments?: unknown };
}

export interface SessionMeta {
  id?: unknown;
  cwd?: unknown;
  git?: { branch?: unknown; repository_url?: unknown };
  originator?: unknown;
  thread_source?: unknown;
  cli_version?: unknown;
  history_mode?: unknown;
  forked_from_id?: unknown;
  parent_thread_id?: unknown;
  source?: { internal?: unknown; subagent?: { other?: unknown; thread_spawn?: { parent_thread_id?: unknown } } };
}

export interface CodexItem {
  type?: unknown;
  id?: unknown;
  status?: unknown;
  content?: unknown;
  text?: unknown;
  summary_text?: unknown;
  command?: unknown;
  cwd?: unknown;
  parsed_cmd?: unknown;
  aggregated_output?: unknown;
  exit_code?: unknown;
  changes?: unknown;
  stderr?: unknown;
  server?: unknown;
  tool?: unknown;
  arguments?: unknown;
  result?: McpResult & { Ok?: McpResult; Err?: unknown };
  error?: { message?: unknown };
  /** Only in the archive. */
  voice?: unknown;
}

interface McpResult {
  content?: unknown;
  isError?: unknown;
}

/** Captures the type of a row and of its payload. Anchored, so that text inside a row cannot match. */
export const ROW_START = /^\{(?:"(?:timestamp|ordinal)":[^,{]*,)*"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;

export const HISTORY_MODES: unknown[] = [undefined, "legacy", "paginated"];
