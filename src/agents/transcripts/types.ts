export interface Conversation {
  /** The agent's name in the registry. */
  client: string;
  /** The id that its hooks give. A subagent has its own. */
  id: string;
  /** A fork need not name its origin, if the turns that it copied keep their ids. */
  relation?: "fork" | "subagent";
  parentId?: string;
  /** The folder in which the conversation started. */
  cwd?: string;
  /** The latest branch that the file states. */
  branch?: string;
  /** The repository's remote, if the file names it. */
  remote?: string;
  /** No person takes part: a program started the run, or it reviews another agent's request for approval. */
  isScripted?: boolean;
}

export interface Occurrence {
  /** An id that is the same each time the file is read, in every fork, and wherever the file moves. */
  sourceId: string;
  /** Milliseconds since the epoch. */
  at: number;
  cwd?: string;
  /** The id that hooks give to the prompt. */
  promptId?: string;
  /** The latest branch that the file had stated up to this point. */
  branch?: string;
}

/** Token counts. `input`, `output`, `cacheRead` and `cacheWrite` do not overlap. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteHour: number;
}

/** One response's usage. It may be reported several times under one `sourceId`, with growing counts. */
export interface ModelResponse extends Occurrence, Tokens {
  model?: string;
}

/** The client's own running total. A fork continues from its origin's total, and has the same `chain`. */
export interface RunningTotal extends Occurrence {
  chain: string;
  cost: number;
  tokens: number;
}

export interface Turn extends Occurrence {
  /** `user` is only for words that a person typed or chose. `script` is the prompt of a run without one. */
  role: "user" | "assistant" | "reasoning" | "plan" | "script";
  text: string;
  /** Set if the person's words were no ordinary prompt. */
  tag?: "refusal" | "mid-turn" | "answer";
  /** Set if another agent wrote this turn, as with a subagent's task. The role is then `assistant`. */
  delegated?: true;
}

/** Who speaks, and how. A tag stands for the person. */
export type Voice = Turn["role"] | NonNullable<Turn["tag"]> | "other-agent";

/** A message that is yet to be cleaned and recorded. */
export interface Said {
  voice: Voice;
  text: string;
}

/** A question that the agent put to the person through a tool. */
export interface Question {
  id?: string;
  text: string;
  options: { label: string; meaning: string }[];
}

/** Words typed while the agent works. They wait in the cursor to be delivered or withdrawn, already redacted. */
export interface QueuedWords extends Pick<Occurrence, "sourceId" | "at" | "promptId"> {
  text: string;
  deliveredAt?: number;
}

export type EventDetail =
  | {
      kind: "command";
      command: string;
      failed: boolean;
      exitCode?: number;
      /** The most telling of `errorLines`. */
      error?: string;
      errorLines?: string[];
      /** What it printed of a pull request, a deployment or the like. */
      ids?: string[];
    }
  | { kind: "edit" | "read"; path: string; failed: boolean; error?: string }
  | { kind: "commit"; subject: string; hash?: string }
  | { kind: "note"; text: string }
  | { kind: "tool"; name: string; failed: boolean; error?: string }
  | { kind: "compaction" };

export type TranscriptEvent = Occurrence & EventDetail;

/** A cleaned row for the archive. If it holds a turn, it has that turn's `sourceId`, so that a purge can find it. */
export interface ArchiveRow extends Occurrence {
  /** One line of JSON in the client's own dialect: the rows of a conversation read back as a transcript. */
  json: string;
}

export interface Occupancy {
  tokens: number;
  /** The size of the context window, if the transcript states it. */
  window?: number;
}

/** What a tool was asked to do. It waits in the cursor for its result, so its text is already redacted. */
export type ToolCall = { ours?: boolean } & (
  | { kind: "command"; command: string; commits: boolean; subject?: string }
  | { kind: "edit" | "read"; paths: string[] }
  | { kind: "note"; text: string }
  | { kind: "tool"; name: string; questions?: Question[] }
);

/** What a reader remembers between batches, stored in the cursor. A dialect may add optional fields of its own. */
export interface ReaderState {
  /** `empty` as long as the file has had only bookkeeping rows. */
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
  queued?: QueuedWords[];
  /** The person refused a tool call without a word, and the agent waits to hear why. */
  isRefused?: boolean;
}

/** Where to continue reading. It is plain JSON, and must be saved in the same transaction as its batch. */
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
  /** The latest occupancy so far, which may come from an earlier batch. */
  occupancy?: Occupancy;
  /** For a transcript that dates only its start: anything in it may have been said as late as this. */
  undatedUntil?: number;
  /** Lines that were not JSON objects, or too large even with their long strings cut. */
  skippedLines: number;
  /** The file no longer matched the cursor, so this batch starts from its beginning. */
  restarted: boolean;
  cursor: Cursor;
}
