// What the clients send to a hook, and what they accept from one.
import { resolve } from "node:path";
import { UsageError } from "../base/errors.ts";
import { isRecord, numberOf, parseRecord, stringOf } from "./transcripts/json.ts";
import type { TranscriptClient } from "./transcripts/types.ts";

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;

export interface Flags {
  client?: string;
  home?: string;
  models?: string;
  plugin?: boolean;
  /** The first word that means nothing. */
  stray?: string;
}

export interface HookEvent {
  client: TranscriptClient;
  name: string;
  /** The subagent's id within a subagent, since that has a context of its own. */
  conversation: string;
  parent?: string;
  cwd: string;
  /** The file of `conversation`, if the payload names it. */
  transcript?: string;
  /** The file that the payload names for the session, which within a subagent is usually the parent's. */
  namedTranscript?: string;
  promptId?: string;
  /** Why a session starts: `startup`, `resume`, `clear`, `compact` or `fork`. */
  source?: string;
  prompt: string;
  /** The absolute paths that a tool is about to change. */
  editing: string[];
  window?: number;
}

/** By hand, as loading `node:util` for `parseArgs` would cost every prompt a millisecond or two. */
export function parseFlags(args: string[]): Flags {
  const flags: Flags = {};
  for (let index = 0; index < args.length; index++) {
    const [, name, value] = /^--(client|home|models)(?:=(.*))?$/s.exec(args[index] ?? "") ?? [];
    if (name) flags[name as "client" | "home" | "models"] = value ?? args[++index];
    else if (args[index] === "--plugin") flags.plugin = true;
    else flags.stray ??= args[index];
  }
  return flags;
}

export function clientOf({ client, stray }: Flags): TranscriptClient {
  if (stray === undefined && (client === "claude" || client === "codex")) return client;
  const cause = stray === undefined ? "--client must be claude or codex" : `${stray} is not one of its flags`;
  throw new UsageError(`The hook command is wrong: ${cause}. Run \`moorline setup\` to write it again.`);
}

/** The errors never quote the payload, which may hold a prompt. */
export function parseEvent(client: TranscriptClient, stdin: string): HookEvent {
  const payload = parseRecord(stdin.trim());
  if (!payload) throw new UsageError(stdin.trim() ? "Its input was not a JSON object." : "Its input was empty.");
  const name = stringOf(payload.hook_event_name);
  const session = stringOf(payload.session_id);
  if (!name || !session) throw new UsageError(`Its input had no ${name ? "session_id" : "hook_event_name"}.`);
  const cwd = resolve(stringOf(payload.cwd) ?? ".");
  const agent = stringOf(payload.agent_id);
  // Within a subagent, Claude Code goes on naming the parent's file.
  const ownFile = agent && client === "claude" ? undefined : payload.transcript_path;
  const transcript = stringOf(payload.agent_transcript_path ?? ownFile);
  const named = stringOf(payload.transcript_path);
  return {
    client,
    name,
    cwd,
    conversation: agent ?? session,
    parent: agent && session,
    namedTranscript: named && resolve(cwd, named),
    transcript: transcript && resolve(cwd, transcript),
    promptId: stringOf(payload.prompt_id ?? payload.turn_id),
    source: stringOf(payload.source),
    prompt: stringOf(payload.prompt) ?? "",
    editing: editedFiles(payload.tool_name, payload.tool_input).map((path) => resolve(cwd, path)),
    window: isRecord(payload.context_window) ? numberOf(payload.context_window.context_window_size) : undefined,
  };
}

function editedFiles(tool: unknown, input: unknown): string[] {
  if (!isRecord(input) || !/Edit$|^Write$|^apply_patch$/.test(stringOf(tool) ?? "")) return [];
  const path = stringOf(input.file_path ?? input.notebook_path);
  return path ? [path] : [...(stringOf(input.command) ?? "").matchAll(PATCHED_FILE)].map(([, file = ""]) => file);
}

/** Codex drops the context of an answer that has any other key. */
export function answer(event: string, context: string): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: context } });
}
