import { z } from "zod";
import { type Provider, parseReply } from "../provider.ts";
import { ANTHROPIC_USAGE } from "./anthropic.ts";
import { exitFailure, runProgram } from "./program.ts";

const RESULT = z.object({
  is_error: z.boolean(),
  result: z.string().default(""),
  stop_reason: z.string().nullish(),
  usage: ANTHROPIC_USAGE.optional(),
  modelUsage: z.record(z.string(), z.unknown()).default({}),
});

// `--bare` would also turn hooks off, but it cannot use a subscription.
const ISOLATED = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"];
const VARIABLES = {
  // Even with no tools, an `@path` in the prompt would have that file attached.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // Set if we run under Claude Code, and would make the child take itself for a nested conversation.
  CLAUDECODE: undefined,
};

export const claude: Provider = {
  defaults: { command: ["claude"] },
  async complete({ system, prompt, model, effort, signal }, { command }) {
    const choices = [...(model ? [`--model=${model}`] : []), ...(effort ? [`--effort=${effort}`] : [])];
    const finished = await runProgram(
      [...command, "--print", "--output-format=json", ...ISOLATED, `--system-prompt=${system}`, ...choices],
      { stdin: prompt, env: VARIABLES, signal },
    );
    if (finished.status !== 0 && !finished.stdout.startsWith("{")) throw exitFailure(finished);
    const { is_error, result, stop_reason, usage, modelUsage } = parseReply(RESULT, finished.stdout);
    if (is_error) throw exitFailure(finished, result);
    const stoppedBy = stop_reason && stop_reason !== "end_turn" ? stop_reason : undefined;
    return { text: result, usage, model: Object.keys(modelUsage).at(-1), stoppedBy };
  },
  // The client has no command that lists its models. These aliases always mean the latest of each family.
  models: async () => ["haiku", "sonnet", "opus", "fable"],
};
