import { basename, dirname, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { documentReader } from "../steps/from-document.ts";
import { type Step, timeOf, withoutOverlap } from "../steps/step.ts";
import { fieldsOf, parseRecord, recordsOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { commandOutcome, TOOLS, typedIn } from "./tools.ts";

type Row = Record<string, unknown>;

export const reader: TranscriptReader = documentReader({ client: "cline", tools: TOOLS, load });

async function load(path: string): Promise<Step[]> {
  const { messages } = fieldsOf(await Bun.file(path).json());
  if (!Array.isArray(messages)) throw new UserError(`${path} is in a format that this version cannot read.`);
  const id = basename(path, ".messages.json");
  const top = basename(dirname(path));
  const manifest = fieldsOf(
    await Bun.file(join(dirname(path), `${top}.json`))
      .json()
      .catch(() => undefined),
  );
  const start: Step = {
    type: "start",
    id,
    at: timeOf(manifest.started_at),
    cwd: stringOf(manifest.cwd),
    branch: stringOf(fieldsOf(fieldsOf(manifest.metadata).git).branch),
    ...(id !== top && { relation: "subagent", parentId: top }),
  };
  const voice = manifest.source === "cli" && manifest.interactive === false ? "script" : "user";
  const calls = new Map<unknown, Row>();
  const steps = recordsOf(messages).flatMap((message) => {
    const at = timeOf(message.ts);
    return messageSteps(`${textOf(message.id)}@${at}`, message, voice, calls).map((step) => ({ ...step, at }));
  });
  return [start, ...steps];
}

function messageSteps(
  id: string,
  { role, content, metadata, metrics, modelInfo }: Row,
  voice: "user" | "script",
  calls: Map<unknown, Row>,
): Step[] {
  const blocks = recordsOf(content);
  const { kind, displayRole } = fieldsOf(metadata);
  if (kind === "compaction_summary") return [{ type: "compaction", id }];
  if (role === "user") {
    const results = blocks.flatMap((block) => finishedCalls(id, calls.get(block.tool_use_id), block));
    // The client's own messages are hooks' context and reminders.
    const isTyped = !displayRole && !kind && !textOf(content).startsWith("[SYSTEM]");
    const text = isTyped ? typedIn(textOf(content)) : "";
    return text ? [...results, { type: "said", id, voice, text }] : results;
  }
  if (role !== "assistant") return [];
  for (const block of blocks) if (block.type === "tool_use") calls.set(block.id, block);
  const tokens = withoutOverlap({
    input: tokensAt(metrics, "inputTokens"),
    output: tokensAt(metrics, "outputTokens"),
    cacheRead: tokensAt(metrics, "cacheReadTokens"),
    cacheWrite: tokensAt(metrics, "cacheWriteTokens"),
  });
  return [
    { type: "said", id: `${id}:reasoning`, voice: "reasoning", text: textOf(blocks.map(({ thinking }) => thinking)) },
    { type: "said", id, voice: "assistant", text: textOf(content) },
    { type: "usage", id, model: stringOf(fieldsOf(modelInfo).id), tokens },
  ];
}

/** One call may run several commands. Each becomes a call of its own. */
function finishedCalls(messageId: string, use: Row | undefined, { content, is_error }: Row): Step[] {
  if (!use) return [];
  const name = textOf(use.name);
  const items = recordsOf(typeof content === "string" ? [parseRecord(content)] : content);
  const reports = items.filter((item) => "success" in item);
  const pair = (call: string, input: unknown, outcome: { output: string; failed: boolean }): Step[] => [
    { type: "call", call, name, input },
    { type: "result", id: `${messageId}:${call}`, call, ...outcome },
  ];
  const outputOf = ({ result, error }: Row): string => textOf(result) || textOf(error);
  if (TOOLS.command.includes(name)) {
    return reports.flatMap((report, index) => {
      const outcome = { ...commandOutcome(outputOf(report)), failed: report.success === false };
      return pair(`${textOf(use.id)}:${index}`, { command: report.query }, outcome);
    });
  }
  // An MCP tool's result is its JSON, as text.
  const output = textOf(reports.length > 0 ? reports.map(outputOf) : (items[0]?.content ?? content));
  const failed = is_error === true || items.some(({ success, isError }) => success === false || isError === true);
  return pair(textOf(use.id), use.input, { output, failed });
}
