import { CodexTranscript } from "../../support/transcripts.ts";
import { commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";

export const sample: Sample = {
  serverFile: ".codex/config.toml",
  serverConfig: { mcp_servers: { moorline: PLAIN_ENTRY } },
  hooks: commonHooks(
    (file) => ({
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\r\n*** Update File: ${file}\r\n@@\r\n` },
    }),
    { hook_event_name: "PostToolUse", tool_response: "error: no rule" },
  ),
  transcript: (options) => new CodexTranscript(options),
};
