import { PINNED } from "../../support/real-clients-install.ts";
import { CodexTranscript } from "../../support/transcripts.ts";
import { commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";

class MeteredTranscript extends CodexTranscript {
  override assistant(text: string) {
    const usage = { input_tokens: 100, output_tokens: 20 };
    return super.assistant(text).row("token_usage_record", { response_id: crypto.randomUUID(), usage });
  }
}

export const sample: Sample = {
  serverFile: ".codex/config.toml",
  serverConfig: {
    mcp_servers: {
      moorline: {
        ...PLAIN_ENTRY,
        default_tools_approval_mode: "approve",
        env_vars: ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "XDG_CONFIG_HOME"],
      },
    },
  },
  hooks: commonHooks(
    (file) => ({
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\r\n*** Update File: ${file}\r\n@@\r\n` },
    }),
    { hook_event_name: "PostToolUse", tool_response: "error: no rule" },
  ),
  transcript: (options) => new MeteredTranscript(options),
  runElsewhere: PINNED["@openai/codex"],
};
