import { PINNED } from "../../support/real-clients-install.ts";
import { ClaudeTranscript } from "../../support/transcripts.ts";
import { commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".claude.json",
  serverConfig: { mcpServers: { moorline: { type: "stdio", ...PLAIN_ENTRY } } },
  hooks: commonHooks((file_path) => ({ tool_name: "Edit", tool_input: { file_path } }), {
    hook_event_name: "PostToolUseFailure",
    error: "Exit code 2\nerror: no rule",
  }),
  transcript: (options) => new ClaudeTranscript(options),
  runElsewhere: PINNED["@anthropic-ai/claude-code"],
};
