import { basename } from "node:path";
import { isFromHost, parsePrompt } from "../transcripts/client-text.ts";
import { numberOf, recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import { jsonLinesReader } from "../transcripts/json-lines.ts";
import { pieceId } from "../transcripts/pieces.ts";
import { questionsIn } from "../transcripts/questions.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { keptInput, type Recorder, statedVoice } from "../transcripts/recorder.ts";
import { commandCall, fileCall, mcpCall, otherCall } from "../transcripts/tool-calls.ts";
import type { Conversation, Occupancy, Said, ToolCall } from "../transcripts/types.ts";
import { claudeToolUses, claudeWords } from "./content.ts";
import { noteQueueOperation, takeDelivered } from "./queue.ts";
import { PLAN_TOOL, QUESTION_TOOL, splitResult } from "./replies.ts";
import { BOOKKEEPING, BULK_ROW, type ClaudeBlock, type ClaudeRow, EDIT_TOOLS, SCRIPTED_ENTRYPOINTS } from "./rows.ts";
import { readClaudeTotal, readClaudeUsage } from "./usage.ts";

const TOKEN_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

export const reader: TranscriptReader = jsonLinesReader({
  isBulk: (start) => BULK_ROW.test(start),
  read,
  wordsOf: claudeWords,
  toolUsesOf: claudeToolUses,
  occupancyOf,
  occupancyHint: /"usage"|"compact_boundary"/,
  structuralFields: [
    "subtype",
    "version",
    "gitBranch",
    "uuid",
    "parentUuid",
    "sessionId",
    "agentId",
    "tool_use_id",
    "voice",
  ],
  inputFields: ["input"],
});

function read(row: ClaudeRow, recorder: Recorder): boolean {
  if (row.type === "cost-state") readClaudeTotal(row, recorder);
  if (row.type === "queue-operation") noteQueueOperation(row, recorder.state);
  if (row.type === "system") readDelivered(row, recorder);
  const uuid = stringOf(row.uuid);
  const content = row.message?.content;
  const isMessage =
    (row.type === "user" || row.type === "assistant") && (typeof content === "string" || Array.isArray(content));
  // What the person types while the agent works is recorded as an attachment. Older versions have only the queue.
  const isQueued = row.attachment?.type === "queued_command";
  const isBoundary = row.subtype === "compact_boundary";
  if (!uuid || !(isMessage || isQueued || isBoundary)) return BOOKKEEPING.test(stringOf(row.type) ?? "");

  if (isQueued) recorder.state.queued = undefined;
  else if (!hasResults(row)) readDelivered(row, recorder);
  noteFacts(row, recorder);
  const id = `claude:${uuid}`;
  const voice = statedVoice(row.voice);
  if (voice) {
    if (recorder.state.conversation && voice === "script") recorder.state.conversation.isScripted = true;
    recordSaid(id, { voice, text: textOf(content) }, row, recorder);
  } else if (isBoundary) {
    recorder.event(id, { kind: "compaction" });
    const compactMetadata = { postTokens: numberOf(row.compactMetadata?.postTokens) };
    recorder.keep(id, { ...envelope(row, recorder), type: "system", subtype: row.subtype, compactMetadata });
  } else if (isQueued) {
    const { prompt, commandMode = "prompt", isMeta, origin } = row.attachment ?? {};
    if (commandMode === "prompt") readUser(id, { ...row, isMeta, origin, message: { content: prompt } }, recorder);
  } else if (row.type === "user") {
    readUser(id, row, recorder);
  } else if (!row.isApiErrorMessage && row.message?.model !== "<synthetic>") {
    readClaudeUsage(row, recorder);
    readAssistant(id, row, recorder);
  }
  return true;
}

function noteFacts(row: ClaudeRow, recorder: Recorder): void {
  const { state } = recorder;
  recorder.setTime(row.timestamp);
  state.format = "known";
  state.cwd = stringOf(row.cwd) ?? state.cwd;
  state.conversation ??= identify(row, recorder.path);
  state.conversation.cwd ??= state.cwd;
  state.conversation.branch = stringOf(row.gitBranch) ?? state.conversation.branch;
  const isToolResult = hasResults(row);
  const promptId = stringOf(row.turnPromptId) ?? (isToolResult ? state.promptId : undefined) ?? stringOf(row.promptId);
  // Older versions give a prompt no id but that of its row.
  const isPrompt = row.type === "user" && !isToolResult && !row.isMeta && !row.isCompactSummary;
  state.promptId = promptId ?? (isPrompt ? stringOf(row.uuid) : state.promptId);
}

function hasResults(row: ClaudeRow): boolean {
  return recordsOf(row.message?.content).some((block) => block.type === "tool_result");
}

function identify(row: ClaudeRow, path: string): Conversation {
  const fileName = basename(path).replace(/\.jsonl(?:\.zst)?$/, "");
  const sessionId = stringOf(row.sessionId) ?? fileName;
  const agentId = row.isSidechain ? stringOf(row.agentId) : undefined;
  if (agentId) return { client: "claude", id: agentId, relation: "subagent", parentId: sessionId };
  const parentId = stringOf(row.forkedFrom?.sessionId);
  return { client: "claude", id: sessionId, ...(parentId && { relation: "fork", parentId }) };
}

function readUser(id: string, row: ClaudeRow, recorder: Recorder): void {
  const content = row.message?.content;
  const results = recordsOf(content).filter((block) => block.type === "tool_result");
  const heard: Said[] = [];
  const kept: unknown[] = results.flatMap((block) => readResult(block, row, heard, recorder));
  const origin = row.origin?.kind ?? "human";
  const isSpoken = !row.isMeta && !row.isCompactSummary && origin !== "task-notification";
  // Archives used to repeat the answers beside their result, joined to the questions.
  const isRepeat = heard.some(({ voice }) => voice === "answer");
  const { typed, plan } = parsePrompt(isSpoken && !isRepeat ? content : "");
  const isPerson = !row.isSidechain && origin === "human";
  const isMidTurn = results.length > 0 || row.type === "attachment";
  if (isPerson && (typed || plan) && !isMidTurn) notePrompt(row, recorder);
  const voice = isPerson ? recorder.promptVoice(isMidTurn) : "other-agent";
  // Without words in it, the row belongs to the trace.
  let owner = `${id}:results`;
  if (plan) {
    recordSaid(id, { voice: "plan", text: plan }, row, recorder);
    heard.push({ voice, text: typed });
  } else if (voice !== "user" && voice !== "other-agent") {
    recordSaid(id, { voice, text: typed }, row, recorder);
  } else {
    const text = recorder.turn(id, voice, typed);
    if (text) kept.push({ type: "text", text });
    if (text) owner = id;
  }
  if (kept.length > 0) {
    recorder.keep(owner, {
      ...envelope(row, recorder),
      type: "user",
      origin: origin === "human" ? undefined : { kind: stringOf(origin) },
      message: { role: "user", content: kept },
    });
  }
  for (const [index, said] of heard.entries()) recordSaid(pieceId(id, index), said, row, recorder);
}

function notePrompt({ entrypoint, message }: ClaudeRow, { state }: Recorder): void {
  // Whatever was queued before a prompt has become that prompt, or was lost when the client was killed.
  state.queued = state.queued?.filter(({ at }) => at > state.at);
  // A script's conversation can be resumed by a person, and then stays theirs. So is one that a host app introduces.
  const isScripted = SCRIPTED_ENTRYPOINTS.includes(entrypoint) && !isFromHost(textOf(message?.content));
  if (state.conversation) state.conversation.isScripted = isScripted && state.conversation.isScripted !== false;
}

/** Records the queued words that the agent was given before this row. */
function readDelivered(row: ClaudeRow, recorder: Recorder): void {
  const { state } = recorder;
  const { at: now } = state;
  for (const { sourceId, at, text } of takeDelivered(row, state)) {
    state.at = at;
    const typedIn = { ...row, timestamp: new Date(at).toISOString() };
    recordSaid(sourceId, { voice: recorder.promptVoice(true), text }, typedIn, recorder);
  }
  state.at = now;
}

/** Records a message with an archived row of its own, so that a purge takes the message and nothing else. */
function recordSaid(id: string, { voice, text: raw }: Said, row: ClaudeRow, recorder: Recorder): void {
  const text = recorder.turn(id, voice, raw);
  const type = voice === "assistant" ? "assistant" : "user";
  const message = { role: type, content: [{ type: "text", text }] };
  if (text) recorder.keep(id, { ...envelope(row, recorder), uuid: id.replace("claude:", ""), type, voice, message });
}

/** Returns the result for the archive, and adds to `heard` what the person said in it. */
function readResult(block: ClaudeBlock, row: ClaudeRow, heard: Said[], recorder: Recorder): ClaudeBlock[] {
  const callId = stringOf(block.tool_use_id) ?? "";
  const call = recorder.take(callId);
  // A result whose call is unknown is dropped: it might be Moorline's own output, which must not be stored again.
  if (!call) return [];
  const failed = block.is_error === true;
  const { said, rest: text, awaitsReason } = splitResult(block, call, row);
  heard.push(...said);
  if (awaitsReason) recorder.state.isRefused = true;
  const [status = "", code] = (failed && /^Exit code (\d+)\n?/.exec(text)) || [];
  const output = text.slice(status.length).replace(/<\/?tool_use_error>/g, "");
  const kept = recorder.finish(`claude:${callId}`, call, { output, failed, exitCode: code ? Number(code) : undefined });
  return [{ type: "tool_result", tool_use_id: callId, is_error: failed, content: status + kept }];
}

function readAssistant(id: string, row: ClaudeRow, recorder: Recorder): void {
  const blocks: ClaudeBlock[] = recordsOf(row.message?.content);
  const kept: unknown[] = [];
  const spoken = textOf(row.message?.content);
  const thought = textOf(blocks.map((block) => block.thinking));
  const thinking = thought && recorder.turn(spoken ? `${id}:reasoning` : id, "reasoning", thought);
  if (thinking) kept.push({ type: "thinking", thinking });
  const text = spoken && recorder.turn(id, "assistant", spoken);
  if (text) kept.push({ type: "text", text });
  const plans: string[] = [];
  for (const block of blocks) {
    const callId = stringOf(block.id);
    const name = stringOf(block.name);
    if (block.type !== "tool_use" || !callId || !name) continue;
    const call = callOf(name, block);
    recorder.begin(callId, call);
    if (name === PLAN_TOOL) plans.push(textOf(block.input?.plan));
    // A plan or a question becomes a message, and a copy here would survive its purge.
    const input = name === PLAN_TOOL || QUESTION_TOOL.test(name) ? {} : keptInput(call, block.input);
    kept.push({ type: "tool_use", id: callId, name, input });
  }
  if (kept.length === 0) return;
  const message = { id: stringOf(row.message?.id), role: "assistant", model: stringOf(row.message?.model) };
  recorder.keep(id, { ...envelope(row, recorder), type: "assistant", message: { ...message, content: kept } });
  for (const [index, text] of plans.entries()) recordSaid(pieceId(id, index), { voice: "plan", text }, row, recorder);
}

function callOf(name: string, { input }: ClaudeBlock): ToolCall {
  const path = stringOf(input?.file_path) ?? stringOf(input?.notebook_path);
  if (QUESTION_TOOL.test(name)) return { kind: "tool", name: "AskUserQuestion", questions: questionsIn(input) };
  if (name === "Bash" || name === "PowerShell") return commandCall(textOf(input?.command));
  if (path && name === "Read") return fileCall("read", [path]);
  if (path && EDIT_TOOLS.includes(name)) return fileCall("edit", [path]);
  const [prefix, server, ...tool] = name.split("__");
  if (prefix === "mcp" && server) return mcpCall(server, tool.join("__"), input);
  return name.includes("McpResource") ? mcpCall(textOf(input?.server), name, input) : otherCall(name);
}

/** The fields that identify a row and its context. The others are left out, since they repeat the content unclipped. */
function envelope(row: ClaudeRow, { state }: Recorder): ClaudeRow {
  return {
    uuid: row.uuid,
    parentUuid: stringOf(row.parentUuid),
    timestamp: stringOf(row.timestamp),
    sessionId: stringOf(row.sessionId),
    agentId: stringOf(row.agentId),
    isSidechain: row.isSidechain ? true : undefined,
    forkedFrom: row.forkedFrom && { sessionId: stringOf(row.forkedFrom.sessionId) },
    promptId: state.promptId,
    cwd: state.cwd,
    gitBranch: stringOf(row.gitBranch),
    version: stringOf(row.version),
  };
}

function occupancyOf(row: ClaudeRow): Occupancy | undefined {
  if (row.subtype === "compact_boundary") return { tokens: numberOf(row.compactMetadata?.postTokens) ?? 0 };
  // A sidechain without an agent id lies inside its parent's file, yet has a context of its own.
  if (row.type !== "assistant" || (row.isSidechain && !row.agentId)) return undefined;
  const tokens = TOKEN_COUNTS.reduce((sum, key) => sum + (numberOf(row.message?.usage?.[key]) ?? 0), 0);
  return tokens > 0 ? { tokens } : undefined;
}
