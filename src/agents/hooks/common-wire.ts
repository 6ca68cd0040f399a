// The payload and the answer that several agents have in common: `hook_event_name` in, `hookSpecificOutput` out.
import { resolve } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import { stringOf } from "../transcripts/json.ts";
import { type EventName, type FailedCommand, type HookEvent, type HookWire, START_SOURCES } from "./events.ts";

type Payload = Record<string, unknown>;

/** The event names that most agents with this format use. */
export const COMMON_EVENTS: Record<string, EventName> = {
  SessionStart: "start",
  SubagentStart: "subagent-start",
  UserPromptSubmit: "prompt",
  PreToolUse: "edit",
  Stop: "turn-end",
  SubagentStop: "subagent-end",
  PreCompact: "compaction",
  SessionEnd: "end",
};

/** What differs between the agents that use this format. */
export interface WireDialect {
  /** Maps the agent's event names to ours. `tool` follows any tool: it is an `edit` or a `failure`, if either. */
  events: Record<string, EventName | "tool">;
  /** Rewrites a payload into the common fields. Undefined ignores it. */
  adapt?(payload: Payload): Payload | undefined;
  promptIdField?: string;
  /** The files that a call to a tool changes. They may be relative to the payload's `cwd`. */
  editedFiles(tool: string, input: Payload): string[];
  /** For the `failure` event: what the command printed, if it did fail. */
  outputOfFailure(payload: Payload, command: string): string | undefined;
  /** Within a subagent, `transcript_path` is still the parent's file. */
  namesParentTranscript?: true;
  /** A resumed conversation has lost what hooks added to it, just as a compacted one has. */
  forgetsOnResume?: true;
  windowOf?(payload: Payload): number | undefined;
}

export function commonWire(dialect: WireDialect): HookWire {
  const { adapt = (payload) => payload } = dialect;
  return {
    parse(given) {
      const payload = adapt(given);
      return payload && parse(payload, dialect);
    },
    answer,
  };
}

function parse(payload: Payload, dialect: WireDialect): ReturnType<HookWire["parse"]> {
  const wireName = stringOf(payload.hook_event_name);
  const session = stringOf(payload.session_id);
  if (!wireName || !session) throw new UsageError(`Its input had no ${wireName ? "session_id" : "hook_event_name"}.`);
  const listed = Object.hasOwn(dialect.events, wireName) && dialect.events[wireName];
  if (!listed) return undefined;
  const { tool_name: tool, tool_input: input } = payload;
  const edited = isRecord(input) ? dialect.editedFiles(stringOf(tool) ?? "", input) : [];
  const name = listed !== "tool" ? listed : edited.length > 0 ? "edit" : "failure";
  const failure = name === "failure" ? failureOf(payload, dialect) : undefined;
  if (name === "failure" && !failure) return undefined;
  const source = START_SOURCES.find((each) => each === payload.source);
  const cwd = resolve(stringOf(payload.cwd) ?? ".");
  const subagent = stringOf(payload.agent_id);
  const named = stringOf(payload.transcript_path);
  const ownFile = subagent && dialect.namesParentTranscript ? undefined : named;
  const transcript = stringOf(payload.agent_transcript_path ?? ownFile);
  return {
    name,
    wireName,
    cwd,
    conversation: subagent ?? session,
    parent: subagent && session,
    namedTranscript: named && resolve(cwd, named),
    transcript: transcript && resolve(cwd, transcript),
    promptId: dialect.promptIdField && stringOf(payload[dialect.promptIdField]),
    source: source === "resume" && dialect.forgetsOnResume ? "compact" : source,
    prompt: stringOf(payload.prompt) ?? "",
    editing: edited.map((path) => resolve(cwd, path)),
    failure,
    window: dialect.windowOf?.(payload),
  };
}

function failureOf(payload: Payload, dialect: WireDialect): FailedCommand | undefined {
  const command = isRecord(payload.tool_input) ? stringOf(payload.tool_input.command) : undefined;
  const output = command && dialect.outputOfFailure(payload, command);
  return command && output ? { command, output } : undefined;
}

/** Codex drops the context of an answer that has any other key. */
function answer({ wireName }: HookEvent, context: string): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName: wireName, additionalContext: context } });
}
