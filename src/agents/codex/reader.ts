import { isRecord } from "../../base/records.ts";
import { digest, numberOf, stringOf } from "../transcripts/json.ts";
import { jsonLinesReader } from "../transcripts/json-lines.ts";
import { pieceId, wholeOf } from "../transcripts/pieces.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import type { Recorder } from "../transcripts/recorder.ts";
import { bareRemote } from "../transcripts/remote.ts";
import type { Conversation, Occupancy, Said } from "../transcripts/types.ts";
import { codexToolUses, codexWords } from "./content.ts";
import { type Finished, readItem } from "./items.ts";
import { itemOfEvent, itemOfResponse } from "./legacy.ts";
import {
  type CodexItem,
  type CodexPayload,
  type CodexRow,
  HISTORY_MODES,
  ROW_START,
  type SessionMeta,
} from "./rows.ts";
import { readQuestionCall, saidIn } from "./said.ts";
import type { CodexState } from "./state.ts";
import { readCodexRecord, readCodexTotal } from "./usage.ts";

/** The originator of a run of `codex exec`. */
const EXEC = "codex_exec";
/** The subagent that reviews requests for approval. */
const REVIEWER = "guardian";

export const reader: TranscriptReader = jsonLinesReader({
  isBulk,
  noteFormat,
  read,
  wordsOf: codexWords,
  toolUsesOf: codexToolUses,
  occupancyOf,
  occupancyHint: /"token_count"/,
  structuralFields: ["cli_version", "history_mode", "turn_id", "parent_thread_id", "forked_from_id", "voice"],
  inputFields: ["arguments", "input"],
});

// Messages are read from events only, since response items repeat them with injected text included.
function isBulk(start: string, state: CodexState): boolean {
  const [, type, payloadType] = ROW_START.exec(start) ?? [];
  if (type === "compacted" || type === "world_state") return true;
  // The agent's questions and their answers are function calls, and have no event.
  if (type !== "response_item" || payloadType?.startsWith("function_call")) return false;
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
  } else if (type === "response_item") {
    const answers = readQuestionCall(payload, recorder);
    for (const [index, said] of answers.entries())
      recordSaid(pieceId(String(payload.call_id), index), said, row, recorder);
    const finished = state.legacy && itemOfResponse(payload, recorder);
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
  const { relation, parentId, cwd, branch, remote, isScripted } = state.conversation;
  const origin =
    relation === "subagent"
      ? { parent_thread_id: parentId, source: { subagent: { other: isScripted && REVIEWER } } }
      : { forked_from_id: parentId, originator: isScripted && EXEC };
  const kept = {
    id,
    cwd,
    git: { branch, repository_url: remote },
    cli_version: stringOf(meta.cli_version),
    history_mode: "paginated",
  };
  keep(`codex:${id}`, row, "session_meta", { ...kept, ...origin }, recorder);
  return true;
}

function identify(id: string, meta: SessionMeta): Conversation {
  const facts: Conversation = { client: "codex", id, cwd: stringOf(meta.cwd), branch: stringOf(meta.git?.branch) };
  const remote = bareRemote(stringOf(meta.git?.repository_url));
  if (remote) facts.remote = remote;
  if (isUnattended(meta)) facts.isScripted = true;
  const subagent = meta.source?.subagent;
  const parentId = stringOf(meta.parent_thread_id) ?? stringOf(subagent?.thread_spawn?.parent_thread_id);
  if (subagent || parentId) return { ...facts, relation: "subagent", parentId };
  const forkedFrom = stringOf(meta.forked_from_id);
  return forkedFrom ? { ...facts, relation: "fork", parentId: forkedFrom } : facts;
}

/** Apps that people type into run `exec` too, through the SDK, but then they are the originator. */
function isUnattended({ originator, source, thread_source }: SessionMeta): boolean {
  const isReview = source?.subagent?.other === REVIEWER || thread_source === "guardian_review";
  return (originator === EXEC && !source?.subagent) || isReview || source?.internal !== undefined;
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
  if (item.type === "UserMessage") {
    for (const [id, said] of saidIn(itemId, item, recorder)) recordSaid(id, said, row, recorder);
    return;
  }
  const kept = readItem(sourceIdOf(itemId, row, recorder), { item, call }, recorder);
  if (kept) keepItem(itemId, { type: item.type, id: itemId, ...kept }, row, recorder);
}

function recordSaid(itemId: string, { voice, text: raw }: Said, row: CodexRow, recorder: Recorder<CodexState>): void {
  const text = recorder.turn(sourceIdOf(itemId, row, recorder), voice, raw);
  const stated = voice === "user" || voice === "other-agent" ? undefined : voice;
  if (text)
    keepItem(
      itemId,
      { type: "UserMessage", id: itemId, content: [{ type: "text", text }], voice: stated },
      row,
      recorder,
    );
}

function turnOf({ payload }: CodexRow, { state }: Recorder): string | undefined {
  return stringOf(payload?.turn_id) ?? state.promptId;
}

/** Some model providers number their items afresh in each turn. */
function sourceIdOf(itemId: string, row: CodexRow, recorder: Recorder): string {
  const whole = wholeOf(itemId);
  return `codex:${digest(turnOf(row, recorder) ?? "", whole)}${itemId.slice(whole.length)}`;
}

function keepItem(itemId: string, item: CodexItem, row: CodexRow, recorder: Recorder<CodexState>): void {
  const payload = { type: "item_completed", turn_id: turnOf(row, recorder), item };
  keep(sourceIdOf(itemId, row, recorder), row, "event_msg", payload, recorder);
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
