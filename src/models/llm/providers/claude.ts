import { z } from "zod";
import { billed, type ModelFailure, type Provider, refusal, shaped, stopped, UnusableReply } from "../provider.ts";
import { ANTHROPIC_USAGE, isFinished } from "./anthropic.ts";
import { eventsOf, exitFailure, type Finished, runProgram } from "./program.ts";

const RESULT = z.object({
  is_error: z.boolean(),
  result: z.string().default(""),
  errors: z.array(z.string()).default([]),
  num_turns: z.number().default(1),
  stop_reason: z.string().nullish(),
  usage: ANTHROPIC_USAGE.optional(),
  modelUsage: z.record(z.string(), z.unknown()).default({}),
});
const SAID = z.object({
  type: z.literal("assistant"),
  message: z.object({
    id: z.string(),
    content: z.array(z.object({ type: z.string() })).refine((blocks) => blocks.some(({ type }) => type === "text")),
  }),
});

const PRINTING = ["--print", "--output-format=stream-json", "--verbose"];
// `--bare` would also turn hooks off, but it cannot use a subscription.
const ISOLATED = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"];
const VARIABLES = {
  // Even with no tools, an `@path` in the prompt would have that file attached.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // Set if we run under Claude Code, and would make the child take itself for a nested conversation.
  CLAUDECODE: undefined,
};

function failureOf(outcome: z.output<typeof RESULT>, events: unknown[], finished: Finished): ModelFailure | undefined {
  const { is_error, result, errors, num_turns, stop_reason } = outcome;
  if (stop_reason === "refusal") return refusal(result);
  if (is_error) return exitFailure(finished, result || errors.join(". ") || undefined);
  if (stop_reason && !isFinished(stop_reason)) return stopped(stop_reason, "CLAUDE_CODE_MAX_OUTPUT_TOKENS");
  // After a reply that is cut off or filtered, the client asks for the rest, and gives only that as its result.
  const parts = new Set(events.flatMap((event) => SAID.safeParse(event).data?.message.id ?? []));
  return num_turns > 1 && parts.size > 1 ? new UnusableReply("its reply was interrupted") : undefined;
}

export const claude: Provider = {
  defaults: { command: ["claude"] },
  async complete({ system, prompt, model, effort, retries, signal }, { command }) {
    const choices = [...(model ? [`--model=${model}`] : []), ...(effort ? [`--effort=${effort}`] : [])];
    const finished = await runProgram([...command, ...PRINTING, ...ISOLATED, `--system-prompt=${system}`, ...choices], {
      stdin: prompt,
      env: { ...VARIABLES, CLAUDE_CODE_MAX_RETRIES: String(retries) },
      signal,
    });
    const events = eventsOf(finished);
    const last = events.findLast((event) => Object(event).type === "result");
    if (finished.status !== 0 && !last) throw exitFailure(finished);
    const outcome = shaped(RESULT, last);
    const bill = { usage: outcome.usage, model: Object.keys(outcome.modelUsage).at(-1) };
    const failure = failureOf(outcome, events, finished);
    if (failure) throw billed(failure, bill);
    return { ...bill, text: outcome.result };
  },
  // The client has no command that lists its models. These aliases always mean the latest of each family.
  models: async () => ["haiku", "sonnet", "opus", "fable"],
};
