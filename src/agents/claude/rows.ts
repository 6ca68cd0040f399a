// The rows of a Claude Code transcript. Fields are `unknown` because the format guarantees no types.

export interface ClaudeRow {
  type?: unknown;
  subtype?: unknown;
  uuid?: unknown;
  parentUuid?: unknown;
  timestamp?: unknown;
  sessionId?: unknown;
  agentId?: unknown;
  cwd?: unknown;
  gitBranch?: unknown;
  version?: unknown;
  /** A fork overwrites this in the rows it copies, and leaves `turnPromptId` as it was. */
  promptId?: unknown;
  turnPromptId?: unknown;
  forkedFrom?: { sessionId?: unknown };
  origin?: { kind?: unknown };
  isSidechain?: unknown;
  isMeta?: unknown;
  isCompactSummary?: unknown;
  isApiErrorMessage?: unknown;
  totalCostUSD?: unknown;
  modelUsage?: unknown;
  startTime?: unknown;
  compactMetadata?: { postTokens?: unknown };
  message?: { id?: unknown; model?: unknown; content?: unknown; usage?: Record<string, unknown> };
  /** `answers` maps each question that the agent asked to what the person chose. */
  toolUseResult?: { answers?: unknown; annotations?: unknown; plan?: unknown };
  entrypoint?: unknown;
  /** These two belong to a `queue-operation`. */
  operation?: unknown;
  content?: unknown;
  /** Only in the archive. */
  voice?: unknown;
  attachment?: {
    type?: unknown;
    prompt?: unknown;
    commandMode?: unknown;
    filename?: unknown;
    content?: { file?: { content?: unknown } };
    snippet?: unknown;
    isMeta?: unknown;
    origin?: { kind?: unknown };
  };
}

export interface ClaudeBlock {
  type?: unknown;
  thinking?: unknown;
  id?: unknown;
  name?: unknown;
  input?: { command?: unknown; file_path?: unknown; notebook_path?: unknown; server?: unknown; plan?: unknown };
  tool_use_id?: unknown;
  content?: unknown;
  is_error?: unknown;
}

/** Row types that hold nothing of the conversation, or only copies of it. */
export const BOOKKEEPING =
  /^(?:api-request[\w-]*|file-history[\w-]*|queue-operation|last-prompt|tools-used|(?:permission-)?mode|atis-latch|cost-state|progress|summary|(?:custom|ai)-title|agent-(?:name|color|setting)|tag|pr-link|attachment|system)$/;

/** Matches the start of a large row that we never need. Anchored, so that text inside a row cannot match. */
export const BULK_ROW =
  /^\{(?:"\w+":(?:null|true|false|"[\w-]*"),)*(?:"type":"(?:api-request|file-history|progress")|"attachment":\{"type":"(?!queued_command|file"|edited_text_file)\w+")/;

/** How the client was started when no person is there. Apps that people type into use `sdk-ts` and others. */
export const SCRIPTED_ENTRYPOINTS: unknown[] = ["sdk-cli", "claude-code-github-action"];

export const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
