import { MOCK_URL } from "../../support/mock-model.ts";
import { commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";
import { escaped, SampleFile } from "../sample-file.ts";

const TOKENS = { input: 100, output: 20, cached: 30, thoughts: 0, tool: 0, total: 120 };

export class GeminiTranscript extends SampleFile {
  override readonly rows: object[] = [{ sessionId: this.id, projectHash: "0", startTime: this.tick(), kind: "main" }];

  protected files(lines: string) {
    const folder = `.gemini/tmp/${Bun.hash(this.cwd)}`;
    return {
      [`${folder}/chats/session-2026-12-29T13-44-${this.id.slice(0, 8)}.jsonl`]: lines,
      [`${folder}/.project_root`]: this.cwd,
    };
  }

  message(type: string, fields: object) {
    const timestamp = this.tick();
    return this.add({ id: crypto.randomUUID(), timestamp, type, ...fields }, { $set: { lastUpdated: timestamp } });
  }

  user(text: string) {
    return this.message("user", { content: [{ text }] });
  }

  injected(text: string) {
    return this.user(`<hook_context>${escaped(text)}</hook_context>`);
  }

  assistant(content: string) {
    return this.message("gemini", { content, thoughts: [], tokens: TOKENS, model: "gemini-2.5-pro" });
  }

  /** The reply is written three times: bare, with the call, and with its result. */
  tool(name: string, args: object, output: string, words = "") {
    const reply = this.assistant(words).rows.at(-2);
    const call = { id: `${name}_${this.clock}`, name, args, timestamp: this.tick() };
    const result = [{ functionResponse: { id: call.id, name, response: { output } } }];
    this.add({ ...reply, toolCalls: [{ ...call, status: "scheduled" }] });
    this.add({ ...reply, toolCalls: [{ ...call, status: "success", result }] });
    return this.message("user", { content: result });
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool("run_shell_command", { command }, report(output, exitCode));
  }

  edit(file_path: string) {
    return this.tool("replace", { file_path, old_string: "3", new_string: "5" }, "Modified.");
  }
}

function report(output: string, exitCode: number) {
  const status = exitCode ? `\nExit Code: ${exitCode}` : "";
  return `<untrusted_context>\nOutput: ${output}${status}\nProcess Group PGID: 4895\n</untrusted_context>`;
}

export const sample: Sample = {
  serverFile: ".gemini/settings.json",
  serverConfig: { mcpServers: { moorline: { ...PLAIN_ENTRY, trust: true } } },
  hooks: commonHooks(
    (file_path) => ({ tool_name: "replace", tool_input: { file_path } }),
    { tool_name: "run_shell_command", tool_response: { llmContent: report("error: no rule", 2) } },
    {
      start: "SessionStart",
      prompt: "BeforeAgent",
      edit: "AfterTool",
      failure: "AfterTool",
      "turn-end": "AfterAgent",
      end: "SessionEnd",
    },
  ),
  transcript: (options) => new GeminiTranscript(options),
  real: [
    {
      npmPackage: "@google/gemini-cli",
      version: "0.72.0",
      executable: "bundle/gemini.js",
      files: {
        ".gemini/settings.json": {
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
        },
      },
      env: {
        GEMINI_API_KEY: "unused",
        GOOGLE_GEMINI_BASE_URL: MOCK_URL,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
      headless: (prompt) => ["--model", "gemini-2.5-pro", "--yolo", "--prompt", prompt],
      toolName: (tool) => `mcp_moorline_${tool}`,
      command: (command) => ({ tool: "run_shell_command", input: { command } }),
      delegate: (prompt) => ({ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }),
      report: (response) => ({ tool: "complete_task", input: { result: { response } } }),
      edit: (file_path) => [
        { tool: "replace", input: { file_path, instruction: "Raise", old_string: "3", new_string: "5" } },
      ],
    },
  ],
};
