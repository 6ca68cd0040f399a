// How each agent is run without a person, and where it says what the run cost.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeTranscript, CodexTranscript } from "../../../tests/support/transcripts.ts";

export interface Agent {
  client: "claude" | "codex";
  executable: string;
  flags: string[];
  env: Record<string, string>;
}

export interface Cost {
  /** Replies of the model. */
  turns: number;
  /** Cached tokens included. */
  input: number;
  output: number;
}

interface Client {
  Transcript: typeof ClaudeTranscript | typeof CodexTranscript;
  args(prompt: string, flags: string[]): string[];
  costOf(stdout: string, userHome: string): Cost;
}

interface ClaudeResult {
  num_turns: number;
  modelUsage: Record<string, Record<`${"input" | "output" | "cacheReadInput" | "cacheCreationInput"}Tokens`, number>>;
}

interface CodexRow {
  type: string;
  payload: { usage: { input_tokens: number; output_tokens: number } };
}

const sum = <Item>(items: Item[], figure: (item: Item) => number): number => Math.sumPrecise(items.map(figure));

export const CLIENTS: Record<Agent["client"], Client> = {
  claude: {
    Transcript: ClaudeTranscript,
    args: (prompt, flags) => [
      ...["--allowedTools", "Bash,Edit,Write", ...flags],
      ...["--output-format", "json", "-p", "--", prompt],
    ],
    costOf(stdout) {
      const { num_turns, modelUsage }: ClaudeResult = JSON.parse(stdout);
      const models = Object.values(modelUsage);
      return {
        turns: num_turns,
        input: sum(models, (used) => used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens),
        output: sum(models, (used) => used.outputTokens),
      };
    },
  },
  codex: {
    Transcript: CodexTranscript,
    // Nobody is there to trust the hooks, and Codex would skip them without a word.
    args: (prompt, flags) => [
      ...["exec", "--json", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
      ...[...flags, "--", prompt],
    ],
    // What it prints has no count of the model's replies, but its transcript has a row for each.
    costOf(stdout, userHome) {
      const [{ thread_id }] = Bun.JSONL.parse(stdout) as [{ thread_id: string }];
      const [path] = new Bun.Glob(`**/*${thread_id}.jsonl`).scanSync({
        cwd: join(userHome, ".codex/sessions"),
        absolute: true,
      });
      if (!path) throw new Error(`Codex left no transcript of ${thread_id}.`);
      const rows = Bun.JSONL.parse(readFileSync(path, "utf8")) as CodexRow[];
      const replies = rows.filter(({ type }) => type === "token_usage_record").map(({ payload }) => payload.usage);
      return {
        turns: replies.length,
        input: sum(replies, (used) => used.input_tokens),
        output: sum(replies, (used) => used.output_tokens),
      };
    },
  },
};
