// The questions that an agent asks through a tool, and the person's answers, whichever client carried them.
import { isRecord } from "../../base/records.ts";
import { clean } from "./clean.ts";
import { recordsOf, stringOf, textOf } from "./json.ts";
import type { Question, Said } from "./types.ts";

const QUESTION_CHARACTERS = 2000;

export interface Answer {
  question: string;
  answer: string;
}

/** The questions in a tool's input, cleaned, since they wait in the cursor for their answers. */
export function questionsIn(input: unknown): Question[] {
  const kept = (text: unknown): string => clean(textOf(text), QUESTION_CHARACTERS);
  return recordsOf(isRecord(input) && input.questions).map(({ id, question, options }) => ({
    id: stringOf(id),
    text: kept(question),
    options: recordsOf(options).map(({ label, description }) => ({ label: kept(label), meaning: kept(description) })),
  }));
}

/**
 * Each question as the agent's message, and then its answer as the person's. A label such as "Both" says little, so the
 * question comes with the meaning of what was chosen. The other options are left out, or they would pass for decisions.
 */
export function answered(answers: Answer[], asked: Question[] = []): Said[] {
  return answers.flatMap(({ question, answer }): Said[] => {
    const options = asked.find(({ text }) => text === question)?.options ?? [];
    const chosen = options.filter(({ label, meaning }) => meaning && isChosen(label, answer));
    const text = [question, ...chosen.map(({ label, meaning }) => `${label}: ${meaning}`)].join("\n");
    return answer.trim()
      ? [
          { voice: "assistant", text },
          { voice: "answer", text: answer },
        ]
      : [];
  });
}

/** Several choices are joined by commas, and a note follows on a line of its own. */
function isChosen(label: string, answer: string): boolean {
  return `, ${answer.replaceAll("\n", ", ")}, `.includes(`, ${label}, `);
}
