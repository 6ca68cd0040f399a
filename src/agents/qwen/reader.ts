import { linesReader } from "../steps/from-lines.ts";
import { type Step, timeOf, withoutOverlap } from "../steps/step.ts";
import { fieldsOf, numberOf, recordsOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { commandOutcome, TOOLS } from "./tools.ts";

type Row = Record<string, unknown>;

const HOOK_CONTEXT = "<qwen:user-prompt-submit-context>";
const ATTACHED_FILES = /--- Content from referenced files ---[\s\S]*/;

export const reader: TranscriptReader = linesReader({
  client: "qwen",
  tools: TOOLS,
  stepsOf,
  usageHint: /"usageMetadata"/,
});

function stepsOf(row: Row): Step[] | undefined {
  const id = stringOf(row.uuid);
  const session = stringOf(row.sessionId);
  if (!id || !session || !stringOf(row.type)) return undefined;
  const subagent = row.isSidechain ? stringOf(row.agentId) : undefined;
  const origin = stringOf(fieldsOf(row.forkedFrom).sessionId);
  const identity = subagent
    ? { id: subagent, relation: "subagent" as const, parentId: session }
    : { id: session, ...(origin && { relation: "fork" as const, parentId: origin }) };
  const place = { at: timeOf(row.timestamp), cwd: stringOf(row.cwd), branch: stringOf(row.gitBranch) };
  return [{ type: "start", ...identity, ...place }, ...contentOf(id, row)];
}

function contentOf(id: string, row: Row): Step[] {
  const parts = recordsOf(fieldsOf(row.message).parts);
  if (row.subtype === "chat_compression") return [{ type: "compaction", id }];
  if (row.type === "user") return promptOf(id, row, parts);
  if (row.type === "assistant") return replyOf(id, row, parts);
  return row.type === "tool_result" ? parts.flatMap((part) => resultOf(id, row, fieldsOf(part.functionResponse))) : [];
}

function promptOf(
  id: string,
  { subtype, provenance = "real_user", isSidechain, systemPayload }: Row,
  parts: Row[],
): Step[] {
  const isMidTurn = subtype === "mid_turn_user_message";
  // The other subtypes are notifications and scheduled prompts.
  if ((subtype && !isMidTurn) || (provenance !== "real_user" && !isSidechain)) return [];
  const sent = textOf(parts.filter(({ text }) => !textOf(text).startsWith(HOOK_CONTEXT)));
  const text = (stringOf(fieldsOf(systemPayload).displayText) ?? sent).replace(ATTACHED_FILES, "");
  return [{ type: "said", id, voice: isMidTurn ? "mid-turn" : "user", text }];
}

function replyOf(id: string, { usageMetadata: usage, model, contextWindowSize }: Row, parts: Row[]): Step[] {
  const tokens = withoutOverlap({
    input: tokensAt(usage, "promptTokenCount"),
    output: tokensAt(usage, "candidatesTokenCount"),
    cacheRead: tokensAt(usage, "cachedContentTokenCount"),
    cacheWrite: 0,
  });
  const calls = recordsOf(parts.map(({ functionCall }) => functionCall)).map(({ id, name, args }): Step => {
    // A tool that was not listed up front is called through this one.
    const inner = name === "tool_call" ? fieldsOf(args) : { name, arguments: args };
    return { type: "call", call: textOf(id), name: textOf(inner.name), input: inner.arguments };
  });
  return [
    { type: "said", id: `${id}:reasoning`, voice: "reasoning", text: textOf(parts.filter(({ thought }) => thought)) },
    { type: "said", id, voice: "assistant", text: textOf(parts.filter(({ thought }) => !thought)) },
    { type: "usage", id, model: stringOf(model), tokens, window: numberOf(contextWindowSize) },
    ...calls,
  ];
}

function resultOf(id: string, row: Row, { id: call, name, response }: Row): Step[] {
  if (typeof call !== "string" || fieldsOf(row.toolCallResult).status === "cancelled") return [];
  const { output, error } = fieldsOf(response);
  const text = textOf(error ?? output);
  const outcome = TOOLS.command.includes(textOf(name)) ? commandOutcome(text) : { output: text };
  return [
    { type: "result", id: `${id}:${call}`, call, ...outcome, failed: error !== undefined || Boolean(outcome.exitCode) },
  ];
}
