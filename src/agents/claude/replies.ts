// What the person says through a tool's result: the reason for a refusal, answers to questions, and an approved plan.
import { isRecord } from "../../base/records.ts";
import { textOf } from "../transcripts/json.ts";
import { type Answer, answered } from "../transcripts/questions.ts";
import type { Question, Said, ToolCall } from "../transcripts/types.ts";
import type { ClaudeBlock, ClaudeRow } from "./rows.ts";

export const PLAN_TOOL = "ExitPlanMode";
/** A host app may replace the client's tool with one of its own. */
export const QUESTION_TOOL = /^(?:mcp__.+__)?AskUserQuestion$/;

const REFUSAL =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)/;
const REASON =
  /^(.*?) (?:To tell you how to proceed, the user said|The user said|The user provided the following reason for the rejection):\s([\s\S]*)/;
/** What the client writes in place of a reason, or after it. */
const NO_REASON = /^The user wants to clarify these questions[\s\S]*|\n\nNote: The user's next message[\s\S]*/;

const ANSWERS = /^(?:User has answered your questions|Your questions have been answered|The user answered): "/;
const ANSWERS_END = /\. (?:You can now continue with|Read the answers carefully)[^\n]*\s*$/;
const HOST_ANSWERS = /^User responses:\n/;
const APPROVED_PLAN = /\n## Approved Plan(?: \(edited by user\))?:\n([\s\S]*)/;

export interface SplitResult {
  said: Said[];
  /** The result without what was said. */
  rest: string;
  /** The call was refused without a word. */
  awaitsReason?: boolean;
}

export function isRefusal(block: ClaudeBlock): boolean {
  return block.is_error === true && REFUSAL.test(textOf(block.content));
}

export function splitResult(block: ClaudeBlock, call: ToolCall, { toolUseResult }: ClaudeRow): SplitResult {
  const text = textOf(block.content);
  if (isRefusal(block)) {
    const [, rest = text, given = ""] = REASON.exec(text) ?? [];
    const reason = given.replace(NO_REASON, "");
    return { said: [{ voice: "refusal", text: reason }], rest, awaitsReason: rest === text };
  }
  if (call.kind !== "tool" || block.is_error) return { said: [], rest: text };
  if (call.name === PLAN_TOOL) {
    const plan = textOf(toolUseResult?.plan) || (APPROVED_PLAN.exec(text)?.[1] ?? "");
    return { said: [{ voice: "plan", text: plan }], rest: text.split("\n", 1).join() };
  }
  if (!call.questions) return { said: [], rest: text };
  const answers = statedAnswers(toolUseResult) ?? answersInText(text, call.questions);
  return { said: answered(answers, call.questions), rest: answers.length > 0 ? "" : text };
}

/** The parts of a call or a result that may become messages, for the scan for hidden values. */
export function wordsInToolUse(block: ClaudeBlock): unknown {
  const name = textOf(block.name);
  if (name === PLAN_TOOL || QUESTION_TOOL.test(name)) return block.input;
  const text = textOf(block.content);
  if (isRefusal(block) || HOST_ANSWERS.test(text)) return text;
  return ANSWERS.test(text) ? answersInText(text, []) : APPROVED_PLAN.exec(text)?.[1];
}

function statedAnswers(result: ClaudeRow["toolUseResult"]): Answer[] | undefined {
  if (!isRecord(result?.answers)) return undefined;
  return Object.entries(result.answers).map(([question, chosen]) => {
    const annotation = isRecord(result.annotations) && result.annotations[question];
    return { question, answer: withNotes(textOf(chosen), textOf(isRecord(annotation) && annotation.notes)) };
  });
}

/** The client gives a typed answer as the choice and again as a note. */
function withNotes(chosen: string, notes = ""): string {
  return notes.trim() === chosen.trim() ? chosen : textOf([chosen, notes]);
}

function answersInText(text: string, asked: Question[]): Answer[] {
  if (HOST_ANSWERS.test(text)) return numberedAnswers(text.replace(HOST_ANSWERS, "\n"), asked);
  if (!ANSWERS.test(text)) return [];
  // The form is `"question"="answer", "question"="answer"`, and quotes within either are not escaped.
  const [first = "", ...chunks] = text.replace(ANSWERS, "").replace(ANSWERS_END, "").split('"="');
  let next = first;
  return chunks.map((chunk, index) => {
    const question = next;
    const [, given = chunk, following = ""] =
      (index < chunks.length - 1 && /^([\s\S]*"), "([\s\S]*)/.exec(chunk)) || [];
    next = following;
    const [chosen = "", notes] = given.split('" user notes: ');
    return { question, answer: withNotes(notes ? chosen : chosen.replace(/"$/, ""), notes) };
  });
}

/** An answer may hold a numbered list of its own, so only the next number in turn starts another. */
function numberedAnswers(text: string, asked: Question[]): Answer[] {
  let rest = text;
  return asked.map(({ text: question }, index) => {
    const end = index < asked.length - 1 ? rest.indexOf(`\n${index + 2}. `) : -1;
    const answer = (end < 0 ? rest : rest.slice(0, end)).replace(/^\n\d+\. /, "");
    rest = end < 0 ? "" : rest.slice(end);
    return { question, answer };
  });
}
