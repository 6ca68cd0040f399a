import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { clip, oneLine } from "../../base/text.ts";
import { completeJson, orProblem } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";

/** The timeout of the model call, well within the minute that clients allow a tool call. */
const SECONDS = 20;
const MOST_CHARS = 16_000;

const TASK = `A coding agent wants to save this note to a project's lasting memory. Its sentences are numbered.
Allow what could help in a later conversation: decisions, reasons, preferences, pitfalls and facts. When in doubt, allow.
Trim a useful note that also holds chatter or passing status. Reject only a note that holds nothing else.
Reply with JSON alone: {"verdict": "allow" | "trim" | "reject", "keep": [the numbers to keep, if trimming], "reason": "a few words"}.`;
const REPLY = z.object({
  verdict: z.enum(["allow", "trim", "reject"]),
  keep: z.array(z.int()).nullish(),
  reason: z.string().nullish(),
});

export interface GateResult {
  verdict: "allow" | "trim" | "reject" | "unjudged";
  /** What is to be saved. */
  text: string;
  reason: string;
}

/** The model picks among the writer's own sentences, so it can neither reword a note nor touch its scope. */
export async function gateNote(text: string, payer: Payer): Promise<GateResult> {
  if (text.length > MOST_CHARS) return { verdict: "unjudged", text, reason: "It is too long to be judged." };
  const sentences = text.split(/(?<=[.!?] +|\n)(?=\S)/);
  const prompt = fence(sentences.map((sentence, index) => `${index + 1}. ${oneLine(sentence)}`).join("\n"));
  const { value, problem } = await orProblem(
    completeJson("gate", { system: TASK, prompt, seconds: SECONDS }, REPLY, payer),
  );
  if (!value) return { verdict: "unjudged", text, reason: problem };
  const reason = clip(oneLine(value.reason ?? ""), 200);
  if (value.verdict !== "trim") return { verdict: value.verdict, text, reason };
  const kept = sentences.filter((_, index) => value.keep?.includes(index + 1));
  const isTrimmed = kept.length > 0 && kept.length < sentences.length;
  return isTrimmed ? { verdict: "trim", text: kept.join("").trim(), reason } : { verdict: "allow", text, reason };
}
