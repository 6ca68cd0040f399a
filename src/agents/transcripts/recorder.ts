import { clean, cleanTurn, cleanValue } from "./clean.ts";
import { stringOf } from "./json.ts";
import { happeningsOf, type ToolResult } from "./tool-calls.ts";
import type {
  ArchiveRow,
  Happening,
  ModelResponse,
  Occurrence,
  ReaderState,
  RunningTotal,
  Tokens,
  ToolCall,
  TranscriptEvent,
  Turn,
} from "./types.ts";

/** How much of each tool input and output the archive keeps. */
export const TOOL_CHARACTERS = 1000;
/** An interrupted call never gets a result, and must not grow the cursor for ever. */
const PENDING_CALLS = 256;

/** A tool's input as the archive may keep it. What was said to us is in the store, and must go with a purge. */
export function keptInput(call: ToolCall, input: unknown): unknown {
  if (!call.ours) return cleanValue(input, TOOL_CHARACTERS);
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
  turn(sourceId: string, speaker: Turn["role"] | "other-agent", raw: string): string {
    const text = speaker === "reasoning" && !this.wantsReasoning ? "" : cleanTurn(raw);
    if (!text) return "";
    const voice = speaker === "other-agent" ? ({ role: "assistant", delegated: true } as const) : { role: speaker };
    this.turns.push({ ...this.occurrence(sourceId), ...voice, text });
    return text;
  }

  event(sourceId: string, happening: Happening): void {
    this.events.push({ ...this.occurrence(sourceId), ...happening });
  }

  /** A fork's copy can have its counts zeroed, and is then no response of its own. */
  response(sourceId: string, model: string | undefined, tokens: Tokens): void {
    if (Object.values(tokens).some(Boolean)) this.responses.push({ ...this.occurrence(sourceId), model, ...tokens });
  }

  total(sourceId: string, total: Omit<RunningTotal, keyof Occurrence>): void {
    this.totals.push({ ...this.occurrence(sourceId), ...total });
  }

  begin(callId: string, call: ToolCall): void {
    if (this.state.pending.push([callId, call]) > PENDING_CALLS) this.state.pending.shift();
  }

  /** Removes a call from those that wait for a result. */
  take(callId: string): ToolCall | undefined {
    const index = this.state.pending.findLastIndex(([id]) => id === callId);
    return index < 0 ? undefined : this.state.pending.splice(index, 1)[0]?.[1];
  }

  /** Returns the output as the archive may keep it: empty when it came from us. */
  finish(sourceId: string, call: ToolCall, result: ToolResult): string {
    // A colour code right before a token would hide it from the redactor.
    const output = call.ours ? "" : Bun.stripANSI(result.output);
    for (const [index, happening] of happeningsOf(call, { ...result, output }).entries()) {
      this.event(`${sourceId}:${index}`, happening);
    }
    return clean(output, TOOL_CHARACTERS);
  }

  /** Every string in `row` must be clean already. */
  keep(sourceId: string, row: unknown): void {
    this.archive.push({ ...this.occurrence(sourceId), json: JSON.stringify(row) });
  }

  private occurrence(sourceId: string): Occurrence {
    const { at, cwd, promptId, conversation } = this.state;
    return { sourceId, at, cwd, promptId, branch: conversation?.branch };
  }
}
