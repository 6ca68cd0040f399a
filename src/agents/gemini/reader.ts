import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRecord } from "../../base/records.ts";
import { linesReader } from "../steps/from-lines.ts";
import { type Step, timeOf, withoutOverlap } from "../steps/step.ts";
import { fieldsOf, recordsOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { commandOutcome, TOOLS, toolOutput, withoutHookContext } from "./tools.ts";

type Row = Record<string, unknown>;

interface Memo {
  /** The steps of the latest reply that were given already. A reply is written again whenever it changes. */
  reply: { id: string; given: string[] };
  /** After a summary, the messages that stay in the context are written again under new ids, up to a `$patch`. */
  isCopying: boolean;
}

/** What the client sends in the person's name. */
const CLIENT_TEXT = /^(?:<session_context>|Please continue\.$|System: |The user manually executed the following shell)/;
const ATTACHED = /^<loaded_context>[\s\S]*<\/loaded_context>|--- Content from referenced files ---[\s\S]*/g;
const AFTER_SUMMARY = "Got it. Thanks for the additional context!";
const STEERING = /^User steering update:\n<user_input>\n([\s\S]*?)\n<\/user_input>/;

export const reader: TranscriptReader = linesReader<Memo>({
  client: "gemini",
  tools: TOOLS,
  stepsOf,
  usageHint: /"tokens"/,
});

function stepsOf(row: Row, path: string, memo: Partial<Memo>): Step[] | undefined {
  if (row.$patch || row.model) memo.isCopying = false;
  if (row.$set || row.$patch || row.$rewindTo) return [];
  const session = stringOf(row.sessionId);
  if (session) return [startOf(session, row, path)];
  const id = stringOf(row.id);
  if (!id || !stringOf(row.type) || !("content" in row)) return undefined;
  if (row.type === "user") return memo.isCopying ? [] : promptOf(id, row);
  if (!row.model && textOf(row.content) === AFTER_SUMMARY) {
    memo.isCopying = true;
    return [{ type: "compaction", id, at: timeOf(row.timestamp) }];
  }
  // A reply without a model was made up by the client.
  if (row.type !== "gemini" || !row.model) return [];

  const given = memo.reply?.id === id ? memo.reply.given : [];
  const keyOf = (step: Step): string => (step.type === "call" ? step.call : step.id.replace(id, ""));
  const steps = replyOf(id, row).filter((step) => !given.includes(keyOf(step)));
  memo.reply = { id, given: [...given, ...steps.map(keyOf)] };
  return steps;
}

function startOf(id: string, row: Row, path: string): Step {
  const isSubagent = row.kind === "subagent";
  const parentId = basename(dirname(path));
  const chats = parentId === "chats" ? dirname(path) : dirname(dirname(path));
  // No row names the project's folder.
  const marker = join(dirname(chats), ".project_root");
  const cwd = existsSync(marker) ? stringOf(readFileSync(marker, "utf8").trim()) : undefined;
  const relation = isSubagent && { relation: "subagent" as const, ...(parentId !== "chats" && { parentId }) };
  return { type: "start", id, at: timeOf(row.startTime), cwd, ...relation };
}

function promptOf(id: string, row: Row): Step[] {
  const at = timeOf(row.timestamp);
  const sent = textOf(row.displayContent ?? row.content);
  const whole = withoutHookContext(sent);
  if (!row.displayContent && whole.includes("<state_snapshot>")) return [];
  const steering = STEERING.exec(whole)?.[1];
  if (steering) return [{ type: "said", id, at, voice: "mid-turn", text: steering }];
  const isWithResults = recordsOf(row.content).some((part) => part.functionResponse);
  if (!whole || isWithResults || CLIENT_TEXT.test(whole)) return [];
  // Only a run without a terminal gets the brief in front of its prompt.
  const voice = sent.startsWith("<hook_context>") ? "script" : "user";
  return [{ type: "said", id, at, voice, text: whole.replace(ATTACHED, "") }];
}

function replyOf(id: string, row: Row): Step[] {
  const at = timeOf(row.timestamp);
  const thought = textOf(recordsOf(row.thoughts).map(({ description }) => description));
  const text = textOf(
    Array.isArray(row.content) ? recordsOf(row.content).filter((part) => !part.thought) : row.content,
  );
  const tokens = withoutOverlap({
    input: tokensAt(row.tokens, "input"),
    output: tokensAt(row.tokens, "output") + tokensAt(row.tokens, "thoughts"),
    cacheRead: tokensAt(row.tokens, "cached"),
    cacheWrite: 0,
  });
  const steps: Step[] = [];
  if (thought) steps.push({ type: "said", id: `${id}:reasoning`, at, voice: "reasoning", text: thought });
  if (text) steps.push({ type: "said", id, at, voice: "assistant", text });
  if (row.tokens) steps.push({ type: "usage", id: `${id}:usage`, at, model: stringOf(row.model), tokens });
  return [...steps, ...recordsOf(row.toolCalls).flatMap((call) => finishedCall(id, call))];
}

function finishedCall(replyId: string, { id, name, args, status, result, timestamp }: Row): Step[] {
  if ((status !== "success" && status !== "error") || typeof id !== "string" || typeof name !== "string") return [];
  if (name === "complete_task" && status === "success") {
    // A subagent gives its answer through this tool.
    const { result: answer } = fieldsOf(args);
    const text = textOf(isRecord(answer) ? Object.values(answer) : answer);
    return [{ type: "said", id: `${replyId}:${id}`, voice: "assistant", text }];
  }
  const responses = recordsOf(result).map(({ functionResponse: part }) => isRecord(part) && part.response);
  const text = textOf(recordsOf(responses).map(({ output, error }) => output ?? error));
  const isCommand = TOOLS.command.includes(name) && status === "success";
  const { output, exitCode } = isCommand ? commandOutcome(text) : { output: toolOutput(text), exitCode: undefined };
  const failed = status === "error" || Boolean(exitCode);
  return [
    { type: "call", call: id, at: timeOf(timestamp), name, input: args },
    { type: "result", id: `${replyId}:${id}`, call: id, output, failed, exitCode },
  ];
}
