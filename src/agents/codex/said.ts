// What the person says in a Codex transcript: prompts, words in mid-turn, and answers to the agent's questions.
import { isRecord } from "../../base/records.ts";
import { parsePrompt } from "../transcripts/client-text.ts";
import { parseRecord, stringOf, textOf } from "../transcripts/json.ts";
import { pieceId } from "../transcripts/pieces.ts";
import { answered, questionsIn } from "../transcripts/questions.ts";
import { type Recorder, statedVoice } from "../transcripts/recorder.ts";
import type { Said } from "../transcripts/types.ts";
import type { CodexItem, CodexPayload } from "./rows.ts";
import type { CodexState } from "./state.ts";

const QUESTION_TOOL = "request_user_input";
/** An approval review is sent a copy of the conversation that it judges, which would survive a purge of the original. */
const REVIEWED_TRANSCRIPT = /^>>> TRANSCRIPT (?:DELTA )?START$[\s\S]*^>>> TRANSCRIPT (?:DELTA )?END$/m;

/** The messages in a `UserMessage` item, each with its id. */
export function saidIn(id: string, item: CodexItem, recorder: Recorder<CodexState>): [id: string, said: Said][] {
  const { state } = recorder;
  const stated = statedVoice(item.voice);
  if (stated) return [[id, { voice: stated, text: textOf(item.content) }]];
  const { typed, plan, answers = [] } = parsePrompt(item.content);
  const isMidTurn = state.promptId !== undefined && state.promptedTurn === state.promptId;
  if (typed || plan) state.promptedTurn = state.promptId;
  const isDelegated = state.conversation?.relation === "subagent" && !state.conversation.isScripted;
  const voice = isDelegated ? "other-agent" : recorder.promptVoice(isMidTurn);
  const prompt: Said = { voice, text: voice === "script" ? typed.replace(REVIEWED_TRANSCRIPT, "") : typed };
  const pieces = plan ? [prompt] : answered(answers);
  return [
    [id, plan ? { voice: "plan", text: plan } : prompt],
    ...pieces.map((said, index): [string, Said] => [pieceId(id, index), said]),
  ];
}

/** Remembers a call that asks the person something, and returns the questions and answers once its output arrives. */
export function readQuestionCall(response: CodexPayload, recorder: Recorder): Said[] {
  const id = stringOf(response.call_id) ?? "";
  if (response.name === QUESTION_TOOL && response.output === undefined) {
    const questions = questionsIn(parseRecord(textOf(response.arguments)));
    recorder.begin(`question ${id}`, { kind: "tool", name: QUESTION_TOOL, questions });
    return [];
  }
  const call = recorder.take(`question ${id}`);
  const given = call && answersOf(response);
  if (call?.kind !== "tool" || !given) return [];
  const answers = (call.questions ?? []).map(({ id = "", text: question }) => {
    const reply = given[id];
    return { question, answer: textOf(isRecord(reply) && reply.answers).replace(/^user_note: /m, "") };
  });
  return answered(answers, call.questions);
}

/** The parts of such a call or its output that may become messages, for the scan for hidden values. */
export function wordsInQuestionCall(response: CodexPayload): unknown {
  return response.name === QUESTION_TOOL && !response.output
    ? parseRecord(textOf(response.arguments))
    : answersOf(response);
}

function answersOf({ output }: CodexPayload): Record<string, unknown> | undefined {
  const json = textOf(output);
  const answers = json.startsWith('{"answers"') && parseRecord(json)?.answers;
  return isRecord(answers) ? answers : undefined;
}
