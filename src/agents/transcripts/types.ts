export type TranscriptClient = "claude" | "codex";

export interface Conversation {
  client: TranscriptClient;
  /** The id that hooks call `session_id`, or for a subagent its own `agent_id`. */
  id: string;
  /** Claude Code names no origin in most forks; their copied turns keep their ids all the same. */
  relation?: "fork" | "subagent";
  parentId?: string;
  /** Where it started. */
  cwd?: string;
  /** The latest branch that the file states. */
  branch?: string;
}

export interface Occurrence {
  /** The same on every reading, in every fork, and wherever the file moves. */
  sourceId: string;
  /** Milliseconds since the epoch. */
  at: number;
  cwd?: string;
  /** What hooks call `prompt_id` or `turn_id`. */
  promptId?: string;
  /** The latest that the file had stated. */
  branch?: string;
}

/** The first four do not overlap. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteHour: number;
}

/** It may come several times under one `sourceId`, with counts that grow. */
export interface ModelResponse extends Occurrence, Tokens {
  model?: string;
}

/** The client's own count so far. A fork goes on from its origin's, in the same `chain`. */
export interface RunningTotal extends Occurrence {
  chain: string;
  cost: number;
  tokens: number;
}

export interface Turn extends Occurrence {
  role: "user" | "assistant" | "reasoning";
  text: string;
  /** Another agent's words to this one, such as a subagent's task. The role is then `assistant`. */
  delegated?: true;
}

export type Happening =
  | { kind: "command"; command: string; failed: boolean; exitCode?: number; error?: string }
  | { kind: "edit" | "read"; path: string; failed: boolean; error?: string }
  | { kind: "commit"; subject: string; hash?: string }
  | { kind: "note"; text: string }
  | { kind: "tool"; name: string; failed: boolean; error?: string }
  | { kind: "compaction" };

export type TranscriptEvent = Occurrence & Happening;

/** Its `sourceId` is that of the turn which it holds, if it holds one, so that a purge can find the row. */
export interface ArchiveRow extends Occurrence {
  /** One line of JSON in the client's own dialect: the rows of a conversation read back as a transcript. */
  json: string;
}

export interface Occupancy {
  tokens: number;
  /** Codex states the size of the context window; Claude Code does not. */
  window?: number;
}

/** What a tool was asked to do. It waits in the cursor for its result, so its text is already redacted. */
export type ToolCall = { ours?: boolean } & (
  | { kind: "command"; command: string; commits: boolean; subject?: string }
  | { kind: "edit" | "read"; paths: string[] }
  | { kind: "note"; text: string }
  | { kind: "tool"; name: string }
);

export interface ReaderState {
  /** `empty` until a row is met that is more than bookkeeping. */
  format: "known" | "unknown" | "empty";
  at: number;
  conversation?: Conversation;
  cwd?: string;
  promptId?: string;
  occupancy?: Occupancy;
  /** Calls that have no result yet, oldest first. */
  pending: [id: string, call: ToolCall][];
  /** The ids of the latest calls whose results may show a secret file. */
  secretCalls?: string[];
  /** Present while reading an older Codex file, whose messages have no ids and are counted instead. */
  legacy?: { scope: string; count: number };
  /** For Codex: the turn's model, whether the file lists each response, and else its last running total. */
  model?: string;
  hasUsageRecords?: true;
  runningTotal?: number[];
}

/** Plain JSON. Save it in the same transaction as its batch. */
export interface Cursor {
  /** Counted in uncompressed bytes, so it stays valid when the client compresses the file. */
  offset: number;
  fingerprint: string;
  state: ReaderState;
}

export interface Batch {
  /** An `unknown` file gives archive rows only. */
  format: ReaderState["format"];
  conversation?: Conversation;
  turns: Turn[];
  events: TranscriptEvent[];
  archive: ArchiveRow[];
  responses: ModelResponse[];
  totals: RunningTotal[];
  /** The latest so far, which may come from an earlier batch. */
  occupancy?: Occupancy;
  /** Lines that were not JSON objects, or too large even with their long strings cut. */
  skippedLines: number;
  /** The file no longer matched the cursor, so this batch starts from its beginning. */
  restarted: boolean;
  cursor: Cursor;
}
