import { MOCK_URL } from "../../support/mock-model.ts";
import { PLAIN_ENTRY, pluginHooks, type Sample } from "../sample.ts";
import { SampleFile } from "../sample-file.ts";

export class ClineTranscript extends SampleFile {
  protected files() {
    const start = `.cline/data/sessions/${this.id}/${this.id}`;
    return {
      [`${start}.messages.json`]: JSON.stringify({ version: 1, sessionId: this.id, messages: this.rows }, null, 2),
      [`${start}.json`]: JSON.stringify({ session_id: this.id, source: "cli", interactive: true, cwd: this.cwd }),
    };
  }

  message(role: string, block: object, fields: object = {}) {
    const id = `msg_${crypto.randomUUID().slice(0, 8)}`;
    return this.add({ id, role, content: [block], ts: Date.parse(this.tick()), ...fields });
  }

  user(text: string) {
    return this.message("user", { type: "text", text: `<user_input mode="act">${text}</user_input>` });
  }

  injected(text: string) {
    const block = { type: "text", text: `<hook_context source="RunStart">\n${text}\n</hook_context>` };
    return this.message("user", block, { metadata: { displayRole: "system" } });
  }

  assistant(text: string) {
    const metrics = { inputTokens: 100, outputTokens: 20, cacheReadTokens: 30 };
    return this.message("assistant", { type: "text", text }, { modelInfo: { id: "m" }, metrics });
  }

  tool(name: string, input: object, content: unknown) {
    const id = `call_${this.clock}`;
    this.message("assistant", { type: "tool_use", id, name, input });
    return this.message("user", { type: "tool_result", tool_use_id: id, name, content });
  }

  command(query: string, output: string, exitCode: number) {
    const result = exitCode ? `[Command exited with code ${exitCode}]\n\n[stderr]\n${output}\n` : output;
    return this.tool("run_commands", { commands: [query] }, [{ query, result, success: exitCode === 0 }]);
  }

  edit(path: string) {
    const report = JSON.stringify({ query: `edit:${path}`, result: "Edited", success: true });
    return this.tool("editor", { path, old_text: "3", new_text: "5" }, report);
  }
}

const PROVIDER = { provider: "openai-compatible", apiKey: "unused", model: "mock", baseUrl: `${MOCK_URL}/v1` };

export const sample: Sample = {
  serverFile: ".cline/data/settings/cline_mcp_settings.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
  hooks: pluginHooks(
    (path) => ({ tool_name: "editor", tool_input: { path } }),
    ["start", "subagent-start", "prompt", "turn-end", "subagent-end", "end"],
  ),
  transcript: (options) => new ClineTranscript(options),
  real: [
    {
      npmPackage: `@cline/cli-linux-${process.arch}`,
      version: "3.0.76",
      executable: "bin/cline",
      files: {
        ".cline/data/settings/providers.json": {
          version: 1,
          lastUsedProvider: PROVIDER.provider,
          providers: {
            [PROVIDER.provider]: { settings: PROVIDER, updatedAt: "2026-01-01T00:00:00.000Z", tokenSource: "manual" },
          },
        },
      },
      env: { CLINE_SESSION_BACKEND_MODE: "local", CLINE_NO_AUTO_UPDATE: "1" },
      headless: (prompt) => ["--act", "--auto-approve", "true", prompt],
      toolName: (tool) => `moorline__${tool}`,
      command: (command) => ({ tool: "run_commands", input: { commands: [command] } }),
      edit: (path) => [{ tool: "editor", input: { path, old_text: "3", new_text: "5" } }],
      delegate: (task) => ({ tool: "spawn_agent", input: { systemPrompt: "Be brief.", task } }),
    },
  ],
};
