import { clean, cleanTurn, cleanValue } from "./clean.ts";
import { stringOf } from "./json.ts";
import { pushedRemote } from "./remote.ts";
import { eventsOfCall, type ToolResult } from "./tool-calls.ts";
import type {
  ArchiveRow,
  EventDetail,
  ModelResponse,
  Occurrence,
  ReaderState,
  RunningTotal,
  Tokens,
  ToolCall,
  TranscriptEvent,
  Turn,
  Voice,
} from "./types.ts";

/** How much of each tool input and output the archive keeps. */
export const TOOL_CHARACTERS = 1000;
/** It keeps more of an edit, since `why` looks for a line among what was written. */
export const EDIT_CHARACTERS = 20_000;
/** The most pending calls in a cursor. An interrupted call never gets a result, so without a cap they would pile up. */
const PENDING_CALLS = 256;

const SPEAKERS: Record<Voice, Pick<Turn, "role" | "tag" | "delegated">> = {
  user: { role: "user" },
  refusal: { role: "user", tag: "refusal" },
  "mid-turn": { role: "user", tag: "mid-turn" },
  answer: { role: "user", tag: "answer" },
  script: { role: "script" },
  plan: { role: "plan" },
  assistant: { role: "assistant" },
  reasoning: { role: "reasoning" },
  "other-agent": { role: "assistant", delegated: true },
};

/** The voice that an archived row states, where the client's own format has no way to. */
export function statedVoice(stated: unknown): Voice | undefined {
  return typeof stated === "string" && Object.hasOwn(SPEAKERS, stated) ? (stated as Voice) : undefined;
}

/**
 * A tool's input, cleaned for the archive. Input to Moorline's own tools is left out: the store has it already, and a
 * copy here would survive a purge.
 */
export function keptInput(call: ToolCall, input: unknown): unknown {
  if (!call.ours) return cleanValue(input, call.kind === "edit" ? EDIT_CHARACTERS : TOOL_CHARACTERS);
  return call.kind === "command" ? { command: call.command } : {};
}

/** Collects one batch. Dialects hand it raw text, and get back the cleaned text for their archive rows. */
export class Recorder<State extends ReaderState = ReaderState> {
  readonly turns: Turn[] = [];
  readonly events: TranscriptEvent[] = [];
  readonly archive: ArchiveRow[] = [];
  readonly responses: ModelResponse[] = [];
  readonly totals: RunningTotal[] = [];

  constructor(
    readonly path: string,
    readonly state: State,
    readonly wantsReasoning: boolean,
  ) {}

  /** A row without a time takes that of the row before it. */
  setTime(timestamp: unknown): void {
    this.state.at = Date.parse(stringOf(timestamp) ?? "") || this.state.at;
  }

  /** Returns the text as recorded: empty when nothing of it may be kept. */
  turn(sourceId: string, voice: Voice, raw: string): string {
    const text = voice === "reasoning" && !this.wantsReasoning ? "" : cleanTurn(raw);
    if (!text) return "";
    this.turns.push({ ...this.occurrence(sourceId), ...SPEAKERS[voice], text });
    this.state.isRefused = undefined;
    return text;
  }

  /** The voice of a prompt in this conversation. */
  promptVoice(isMidTurn: boolean): Voice {
    if (this.state.conversation?.isScripted) return "script";
    if (this.state.isRefused) return "refusal";
    return isMidTurn ? "mid-turn" : "user";
  }

  event(sourceId: string, detail: EventDetail): void {
    this.events.push({ ...this.occurrence(sourceId), ...detail });
  }

  /** Records a response's usage, unless it is all zeros, as in a fork's copy of its origin's response. */
  response(sourceId: string, model: string | undefined, tokens: Tokens): void {
    if (Object.values(tokens).some(Boolean)) this.responses.push({ ...this.occurrence(sourceId), model, ...tokens });
  }

  total(sourceId: string, total: Omit<RunningTotal, keyof Occurrence>): void {
    this.totals.push({ ...this.occurrence(sourceId), ...total });
  }

  begin(callId: string, call: ToolCall): void {
    this.state.isRefused = undefined;
    if (this.state.pending.push([callId, call]) > PENDING_CALLS) this.state.pending.shift();
  }

  /** Removes a pending call and returns it. */
  take(callId: string): ToolCall | undefined {
    const index = this.state.pending.findLastIndex(([id]) => id === callId);
    return index < 0 ? undefined : this.state.pending.splice(index, 1)[0]?.[1];
  }

  /**
   * Records a finished call's events. Returns its output, cleaned for the archive; Moorline's own output is left out.
   */
  finish(sourceId: string, call: ToolCall, result: ToolResult): string {
    // A colour code right before a token would hide it from the redactor.
    const output = call.ours ? "" : Bun.stripANSI(result.output);
    const { conversation, cwd } = this.state;
    if (conversation && call.kind === "command" && !result.failed && cwd === conversation.cwd) {
      conversation.remote ??= pushedRemote(call.command, output);
    }
    for (const [index, detail] of eventsOfCall(call, { ...result, output }).entries()) {
      this.event(`${sourceId}:${index}`, detail);
    }
    return clean(output, TOOL_CHARACTERS);
  }

  /** Adds a row to the archive. Every string in it must be cleaned already. */
  keep(sourceId: string, row: unknown): void {
    this.archive.push({ ...this.occurrence(sourceId), json: JSON.stringify(row) });
  }

  private occurrence(sourceId: string): Occurrence {
    const { at, cwd, promptId, conversation } = this.state;
    return { sourceId, at, cwd, promptId, branch: conversation?.branch };
  }
}
