// Hook events in Moorline's own terms. Each agent's wire translates its payloads into these.

/**
 * Each event, with the name that it has in spool files, in the store and in reports, whichever agent sent it. Other
 * versions of Moorline read those too, so the stored names can never change.
 */
const STORED_NAMES = {
  start: "SessionStart",
  "subagent-start": "SubagentStart",
  prompt: "UserPromptSubmit",
  edit: "PreToolUse",
  failure: "PostToolUseFailure",
  "turn-end": "Stop",
  "subagent-end": "SubagentStop",
  compaction: "PreCompact",
  end: "SessionEnd",
};

export type EventName = keyof typeof STORED_NAMES;

export const EVENT_NAMES = Object.keys(STORED_NAMES) as EventName[];

export function storedName(event: EventName): string {
  return STORED_NAMES[event];
}

export function eventStoredAs(name: string): EventName | undefined {
  return EVENT_NAMES.find((event) => STORED_NAMES[event] === name);
}

export const START_SOURCES = ["resume", "clear", "compact", "fork"] as const;

export interface FailedCommand {
  command: string;
  output: string;
}

export interface HookEvent {
  /** The agent's name in the registry. */
  client: string;
  name: EventName;
  /** What the agent calls this event. */
  wireName: string;
  /** The conversation's id. In a subagent it is the subagent's id, since a subagent has its own context. */
  conversation: string;
  parent?: string;
  cwd: string;
  /** The transcript of `conversation`, if the payload names it. */
  transcript?: string;
  /** The transcript that the payload names for the session. In a subagent that is usually the parent's. */
  namedTranscript?: string;
  promptId?: string;
  /** Why a conversation starts, unless it is simply new. */
  source?: (typeof START_SOURCES)[number];
  prompt: string;
  /** The absolute paths that a tool is about to change. */
  editing: string[];
  failure?: FailedCommand;
  /** The size of the context window, in tokens. */
  window?: number;
}

/** What one agent sends to a hook, and what it accepts from one. */
export interface HookWire {
  /**
   * Returns undefined for an event that Moorline ignores. An error must not quote the payload, which may hold a prompt.
   */
  parse(payload: Record<string, unknown>): Omit<HookEvent, "client"> | undefined;
  /** What the hook prints to add `context` to the conversation. */
  answer(event: HookEvent, context: string): string;
}
