import { isRecord } from "../../base/records.ts";
import { digest, numberOf, stringOf } from "../transcripts/json.ts";
import { jsonLinesReader } from "../transcripts/json-lines.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import type { Recorder } from "../transcripts/recorder.ts";
import type { Conversation, Occupancy } from "../transcripts/types.ts";
import { codexToolUses, codexWords } from "./content.ts";
import { type Finished, readItem } from "./items.ts";
import { itemOfEvent, itemOfResponse } from "./legacy.ts";
import { type CodexPayload, type CodexRow, HISTORY_MODES, ROW_START, type SessionMeta } from "./rows.ts";
import type { CodexState } from "./state.ts";
import { readCodexRecord, readCodexTotal } from "./usage.ts";

export const reader: TranscriptReader = jsonLinesReader({
  isBulk,
  noteFormat,
  read,
  wordsOf: codexWords,
  toolUsesOf: codexToolUses,
  occupancyOf,
  occupancyHint: /"token_count"/,
  structuralFields: ["cli_version", "history_mode", "turn_id", "parent_thread_id", "forked_from_id"],
  inputFields: ["arguments", "input"],
});

// Messages are read from events only, since response items repeat them with injected text included.
function isBulk(start: string, state: CodexState): boolean {
  const [, type, payloadType] = ROW_START.exec(start) ?? [];
  if (type === "compacted" || type === "world_state") return true;
  if (type !== "response_item") return false;
  return payloadType === "message" || (state.format === "known" && (!state.legacy || payloadType === "reasoning"));
}

function noteFormat({ type, payload }: CodexRow, state: CodexState): boolean {
  const isLegacy = type === "session_meta" && isRecord(payload) && payload.history_mode !== "paginated";
  if (isLegacy) state.legacy = { scope: "", count: 0 };
  return isLegacy;
}

function read(row: CodexRow, recorder: Recorder<CodexState>): boolean {
  const { state } = recorder;
  const { type, payload } = row;
  if (!payload || !isRecord(row.payload)) return false;
  recorder.setTime(row.timestamp);
  if (type === "session_meta") return readMeta(row, payload, recorder);
  if (state.format !== "known") return false;

  if (type === "turn_context") state.cwd = stringOf(payload.cwd) ?? state.cwd;
  if (type === "turn_context" || payload.type === "task_started") startTurn(stringOf(payload.turn_id), state);
  if (type === "turn_context") {
    state.model = stringOf(payload.model) ?? state.model;
    const context = { turn_id: state.promptId, cwd: state.cwd };
    keep(`codex:${digest(JSON.stringify(context))}`, row, type, context, recorder);
  } else if (type === "token_usage_record") {
    readCodexRecord(payload, recorder);
  } else if (payload.type === "token_count") {
    readCodexTotal(payload, recorder);
  } else if (type === "event_msg") {
    const item = payload.type === "item_completed" ? payload.item : itemOfEvent(payload, recorder);
    if (item) record({ item }, row, recorder);
  } else if (type === "response_item" && state.legacy) {
    const finished = itemOfResponse(payload, recorder);
    if (finished) record(finished, row, recorder);
  }
  return true;
}

function readMeta(row: CodexRow, meta: SessionMeta, recorder: Recorder<CodexState>): boolean {
  const { state } = recorder;
  const id = stringOf(meta.id);
  if (!id) return false;
  // An older fork repeats its parent's meta row after its own, and then the parent's messages.
  if (state.legacy && !state.promptId && state.legacy.count === 0) state.legacy.scope = id;
  if (state.conversation) return state.format === "known";
  state.conversation = identify(id, meta);
  state.cwd = state.conversation.cwd;
  if (!HISTORY_MODES.includes(meta.history_mode)) return false;

  state.format = "known";
  if (meta.history_mode !== "paginated") state.legacy = { scope: id, count: 0 };
  const { relation, parentId, cwd, branch } = state.conversation;
  const origin =
    relation === "subagent" ? { parent_thread_id: parentId, source: { subagent: {} } } : { forked_from_id: parentId };
  const kept = { id, cwd, git: { branch }, cli_version: stringOf(meta.cli_version), history_mode: "paginated" };
  keep(`codex:${id}`, row, "session_meta", { ...kept, ...origin }, recorder);
  return true;
}

function identify(id: string, meta: SessionMeta): Conversation {
  const facts = { client: "codex", id, cwd: stringOf(meta.cwd), branch: stringOf(meta.git?.branch) } as const;
  const subagent = meta.source?.subagent;
  const parentId = stringOf(meta.parent_thread_id) ?? stringOf(subagent?.thread_spawn?.parent_thread_id);
  if (subagent || parentId) return { ...facts, relation: "subagent", parentId };
  const forkedFrom = stringOf(meta.forked_from_id);
  return forkedFrom ? { ...facts, relation: "fork", parentId: forkedFrom } : facts;
}

function startTurn(turnId: string | undefined, state: CodexState): void {
  if (!turnId || turnId === state.promptId) return;
  state.promptId = turnId;
  if (state.legacy) state.legacy = { scope: turnId, count: 0 };
}

/** Records an item, and archives it in the current format with its id, even if it came from an older file. */
function record({ item, call }: Finished, row: CodexRow, recorder: Recorder<CodexState>): void {
  const itemId = stringOf(item.id);
  if (!itemId) return;
  // Some model providers number their items afresh in each turn.
  const turnId = stringOf(row.payload?.turn_id) ?? recorder.state.promptId;
  const id = `codex:${digest(turnId ?? "", itemId)}`;
  const kept = readItem(id, { item, call }, recorder);
  if (!kept) return;
  const payload = { type: "item_completed", turn_id: turnId, item: { type: item.type, id: itemId, ...kept } };
  keep(id, row, "event_msg", payload, recorder);
}

function keep(
  id: string,
  { timestamp }: CodexRow,
  type: string,
  payload: CodexPayload,
  recorder: Recorder<CodexState>,
): void {
  recorder.keep(id, { timestamp: stringOf(timestamp), type, payload });
}

function occupancyOf({ payload }: CodexRow): Occupancy | undefined {
  if (payload?.type !== "token_count") return undefined;
  const tokens = numberOf(payload.info?.last_token_usage?.total_tokens);
  return tokens === undefined ? undefined : { tokens, window: numberOf(payload.info?.model_context_window) };
}
