import { amount, choice, route, someOf, stageNames, tagPatterns, text, toggle } from "./setting-kinds.ts";

/** Each key is read from `config.toml` and overridden by `MOORLINE_<KEY>`. */
export const SETTINGS = {
  mode: choice(
    ["trusted", "read-only", "restricted"],
    "`read-only` hides and refuses writes; `restricted` also withholds stored text.",
  ),
  model: text(
    "all-MiniLM-L6-v2",
    "The embedding model, or the full path of an ONNX folder. Changing it re-embeds everything in the background.",
  ),
  reranker: text("ms-marco-MiniLM-L6-v2", "The model behind `--rerank`. With `none`, `setup` does not fetch one."),
  models: text("models", "The folder that holds models, relative to the home."),
  hub: text("https://huggingface.co", "Where `setup` downloads models from."),
  release_url: text("", "Where `upgrade` looks for a release. By default, where this one came from."),
  runtime: choice(["auto", "native", "wasm"], "The inference runtime. `auto` is native when it loads, else WASM."),
  threads: amount(1, [1, 64], "Threads for native inference."),
  ranking_off: stageNames,
  recency_days: amount(90, [1, 36_500], "The age at which an entry has lost half of its lead for being recent."),
  recency_weight: amount(0.04, [0, 1], "The share of its score that a very old entry loses. 0 turns recency off."),
  idle_seconds: amount(600, [0, 604_800], "How long the worker stays after its last query or job."),
  tag_patterns: tagPatterns,

  disable: toggle(false, "Hooks neither record nor inject anything."),
  brief_tokens: amount(600, [0, 2000], "The budget of the brief that a conversation starts with. 0 turns it off."),
  running_minutes: amount(15, [0, 1440], "A conversation that has not ended counts as running until idle this long."),
  edit_notes: amount(2, [0, 10], "How many notes on a file are shown as it is about to be edited. 0 turns them off."),
  gap_note_minutes: amount(0, [0, 1e6], "Tell the agent when a prompt comes after a gap this long. 0 never does."),
  context_warnings: toggle(false, "Warn at 60% of the context window, and ask for a hand-off at 80%."),
  context_window: amount(0, [0, 1e9], "The window in tokens, for when the client does not state it. 0 is unknown."),
  keep_reasoning: toggle(false, "Also record the reasoning summaries that the client shows."),
  retention_days: amount(0, [0, 1e5], "Drop the messages of conversations idle for longer. 0 keeps them."),
  retention_mb: amount(2048, [0, 1e7], "Drop the oldest conversations' messages above this size. 0 sets no cap."),

  prompt_budget_ms: amount(150, [20, 10_000], "The time that the prompt hook may take on an idle machine."),
  prompt_excerpts: amount(6, [0, 10], "How many excerpts a prompt may bring. 0 turns them off."),
  prompt_excerpt_chars: amount(
    430,
    [120, 800],
    "The length of an excerpt, with its id and verdict. Those from conversations share their room.",
  ),
  prompt_threshold: amount(0.5, [0, 1], "How relevant an entry must be for a prompt to bring it. Higher brings less."),
  context_tokens: amount(2000, [50, 1_000_000], "The budget of `context` and `compact` when none is given."),

  auto_index: choice(
    ["git", "always", "never"],
    "Where hooks index the working tree: in repositories, anywhere, or not.",
  ),
  auto_index_max_files: amount(20_000, [0, 1e9], "A repository with more files is indexed only after a first `index`."),
  check_max_contradicted: amount(0, [0, 1e9], "`check` fails when more notes than this are contradicted."),
  check_max_stale: amount(10, [0, 1e9], "`check` fails when more notes than this are stale."),
  check_runs_commands: toggle(false, "`check` first runs the notes' approved commands, as `verify` does."),
  command_seconds: amount(120, [0.1, 7200], "The time limit of a note's command, and of a contract's test command."),
  proof_browser: text("auto", "The Chrome or Chromium that `proof` drives. `auto` looks for an installed one."),

  metrics: toggle(true, "Count tokens, calls and reads for `report`. They never leave this machine."),
  metrics_rows: amount(200_000, [1, 1e8], "How many responses, calls and reads are kept, of each. The oldest go."),
  task: text("", "The task that work counts towards, ahead of the `task` command and the branch."),

  llm: route("none", "The language model for every role that names no other. `llm use` sets it."),
  llm_answer: route("", "The language model for `ask` and `check --llm`."),
  llm_pages: route("", "The language model that writes pages."),
  llm_gate: route("", "The language model for the write gate, and for verdicts on conflicts."),
  llm_rerank: route("", "The language model for `--rerank`, if `llm_uses` has `rerank`."),
  llm_summary: route("", "The language model for narratives, proposals, recaps and `consolidate`."),
  llm_uses: someOf(
    ["narrative", "distil", "preferences", "gate", "verdicts", "rerank", "recap"],
    "The smaller uses of a language model that are on.",
  ),
  llm_daily_tokens: amount(1_000_000, [0, 1e12], "No call is made that would pass this many tokens in a day."),
  llm_reply_tokens: amount(8192, [16, 200_000], "The longest reply from an API, reasoning included."),
  llm_timeout_seconds: amount(180, [1, 3600], "The time that one call may take, with its retries."),
  llm_retries: amount(2, [0, 10], "How often a call is repeated after a 429, a 5xx or a lost connection."),

  backup_hours: amount(24, [1, 8760], "The time between two automatic backups, while Moorline is in use."),
  backups_kept: amount(3, [0, 1000], "How many automatic backups are kept. 0 makes none."),
  import_unpacked_mb: amount(8192, [1, 1_048_576], "The most that one import may unpack from archives, in MB."),
  sync_remote: text("none", "The private git remote that `sync` uses. `sync REMOTE` sets it."),
};

export type SettingKey = keyof typeof SETTINGS;
export type SettingValues = { [Key in SettingKey]: (typeof SETTINGS)[Key]["fallback"] };
