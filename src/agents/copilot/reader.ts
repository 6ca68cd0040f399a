import { linesReader } from "../steps/from-lines.ts";
import { type Step, timeOf, withoutOverlap } from "../steps/step.ts";
import { fieldsOf, numberOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { commandOutcome, TOOLS } from "./tools.ts";

type Row = Record<string, unknown>;

const HOOK_GUIDANCE = /\n*Tool "[^"\n]+" (?:succeeded|failed)\. Additional guidance from \w+ hooks:[\s\S]*/;

export const reader: TranscriptReader = linesReader({
  client: "copilot",
  tools: TOOLS,
  stepsOf: eventSteps,
  usageHint: /"session\.(?:usage_record|compaction_complete)"/,
});

function eventSteps(row: Row): Step[] | undefined {
  const id = stringOf(row.id);
  if (!id || !textOf(row.type).includes(".")) return undefined;
  return contentOf(id, row, fieldsOf(row.data)).map((step) => ({ ...step, at: timeOf(row.timestamp) }));
}

function contentOf(id: string, { type, agentId }: Row, data: Row): Step[] {
  // Subagents write to their parent's file.
  const isSubagent = Boolean(agentId ?? data.parentToolCallId);
  const call = textOf(data.toolCallId);
  switch (type) {
    case "session.start":
    case "session.resume":
    case "session.context_changed": {
      const { cwd, branch } = fieldsOf(data.context ?? data);
      return [{ type: "start", id: textOf(data.sessionId), cwd: stringOf(cwd), branch: stringOf(branch) }];
    }
    case "user.message": {
      // A message with another source is a skill's text, a notification or another agent's.
      if (isSubagent || data.isAutopilotContinuation || (data.source ?? "user") !== "user") return [];
      return [
        { type: "said", id, voice: data.delivery === "steering" ? "mid-turn" : "user", text: textOf(data.content) },
      ];
    }
    case "assistant.message":
      return [
        { type: "said", id: `${id}:reasoning`, voice: "reasoning", text: textOf(data.reasoningText) },
        { type: "said", id, voice: isSubagent ? "other-agent" : "assistant", text: textOf(data.content) },
      ];
    case "tool.execution_start":
      return [{ type: "call", call, name: textOf(data.toolName), input: data.arguments }];
    case "tool.execution_complete": {
      const { message, code } = fieldsOf(data.error);
      if (code === "denied" || code === "rejected") return [];
      const outcome = commandOutcome(textOf(message ?? fieldsOf(data.result).content).replace(HOOK_GUIDANCE, ""));
      return [{ type: "result", id, call, ...outcome, failed: data.success === false || Boolean(outcome.exitCode) }];
    }
    case "session.usage_record":
      return [usageOf(id, fieldsOf(data.usage))];
    case "session.compaction_complete":
      return data.success && !isSubagent ? [{ type: "compaction", id }] : [];
    default:
      return [];
  }
}

function usageOf(id: string, usage: Row): Step {
  const tokens = withoutOverlap({
    input: tokensAt(usage, "inputTokens"),
    output: tokensAt(usage, "outputTokens"),
    cacheRead: tokensAt(usage, "cacheReadTokens"),
    cacheWrite: tokensAt(usage, "cacheWriteTokens"),
  });
  return { type: "usage", id, model: stringOf(usage.model), tokens, window: numberOf(usage.maxPromptTokens) };
}
