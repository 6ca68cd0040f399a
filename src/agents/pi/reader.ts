import { withoutFenced } from "../../base/fence.ts";
import { linesReader } from "../steps/from-lines.ts";
import { type Step, timeOf } from "../steps/step.ts";
import { fieldsOf, recordsOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { idInPath } from "./folder.ts";
import { TOOLS } from "./tools.ts";

type Row = Record<string, unknown>;

interface Memo {
  /** Our plugin marked the next prompt as a script's. */
  isScripted: boolean;
}

const STATUS = /\n\nCommand exited with code (-?\d+)$/;
/** What pi puts in front of the person's words: a skill's text, or an attached file. */
const ATTACHED = /^(?:<(skill|file) name="[^\n]*">\n[\s\S]*?<\/\1>\s*)+/;

export const reader: TranscriptReader = linesReader<Memo>({
  client: "pi",
  tools: TOOLS,
  stepsOf,
  usageHint: /"usage"|"compaction"/,
});

function stepsOf(row: Row, _path: string, memo: Partial<Memo>): Step[] | undefined {
  const own = stringOf(row.id);
  const at = timeOf(row.timestamp);
  if (!own || !at || !stringOf(row.type)) return undefined;
  if (row.type === "session") {
    const origin = stringOf(row.parentSession);
    const fork = origin && { relation: "fork" as const, parentId: idInPath(origin) };
    return [{ type: "start", id: own, at, cwd: stringOf(row.cwd), ...fork }];
  }
  // A row's id is short, and unique only within its file.
  const id = `${own}@${at}`;
  if (row.type === "compaction") return [{ type: "compaction", id, at }];
  if (row.customType === "moorline-script") memo.isScripted = true;
  if (row.type !== "message") return [];
  return messageSteps(id, fieldsOf(row.message), memo).map((step) => ({ ...step, at }));
}

function messageSteps(
  id: string,
  { role, content, usage, model, toolCallId, isError }: Row,
  memo: Partial<Memo>,
): Step[] {
  if (role === "user") {
    const voice = memo.isScripted ? "script" : "user";
    memo.isScripted = false;
    return [{ type: "said", id, voice, text: textOf(content).replace(ATTACHED, "") }];
  }
  if (role === "toolResult") {
    const text = withoutFenced(textOf(content)).trimEnd();
    const code = isError ? STATUS.exec(text)?.[1] : undefined;
    const outcome = code ? { output: text.replace(STATUS, ""), exitCode: Number(code) } : { output: text };
    return [{ type: "result", id, call: textOf(toolCallId), ...outcome, failed: isError === true }];
  }
  if (role !== "assistant") return [];
  const blocks = recordsOf(content);
  const tokens = {
    input: tokensAt(usage, "input"),
    output: tokensAt(usage, "output"),
    cacheRead: tokensAt(usage, "cacheRead"),
    cacheWrite: tokensAt(usage, "cacheWrite"),
  };
  return [
    { type: "said", id: `${id}:reasoning`, voice: "reasoning", text: textOf(blocks.map(({ thinking }) => thinking)) },
    { type: "said", id, voice: "assistant", text: textOf(content) },
    { type: "usage", id, model: stringOf(model), tokens },
    ...blocks
      .filter(({ type }) => type === "toolCall")
      .map((call): Step => ({ type: "call", call: textOf(call.id), name: textOf(call.name), input: call.arguments })),
  ];
}
