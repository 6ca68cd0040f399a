import { MOCK_URL } from "../../support/mock-model.ts";
import { COMMON_NAMES, commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";
import { escaped, SampleFile } from "../sample-file.ts";

const USAGE = { promptTokenCount: 100, candidatesTokenCount: 20, cachedContentTokenCount: 30 };

export class QwenTranscript extends SampleFile {
  protected files(lines: string) {
    return { [`.qwen/projects/${this.cwd.replace(/\W/g, "-")}/chats/${this.id}.jsonl`]: lines };
  }

  row(type: string, parts: object[], fields: object = {}) {
    const place = { sessionId: this.id, timestamp: this.tick(), cwd: this.cwd, gitBranch: "main" };
    return this.add({ uuid: crypto.randomUUID(), ...place, type, message: { parts }, ...fields });
  }

  user(text: string) {
    return this.row("user", [{ text }], { provenance: "real_user" });
  }

  injected(text: string) {
    return this.user(`<qwen:user-prompt-submit-context>\n${escaped(text)}\n</qwen:user-prompt-submit-context>`);
  }

  assistant(text: string) {
    return this.row("assistant", [{ text }], { model: "qwen3-coder-plus", usageMetadata: USAGE });
  }

  tool(name: string, args: object, response: object) {
    const id = `call_${this.clock}`;
    this.row("assistant", [{ functionCall: { id, name, args } }]);
    return this.row("tool_result", [{ functionResponse: { id, name, response } }]);
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool(
      "run_shell_command",
      { command },
      { [exitCode ? "error" : "output"]: report(command, output, exitCode) },
    );
  }

  edit(file_path: string) {
    return this.tool("edit", { file_path, old_string: "3", new_string: "5" }, { output: "Updated." });
  }
}

function report(command: string, output: string, exitCode: number) {
  return `Command: ${command}\nDirectory: (root)\nOutput: ${output}\nError: (none)\nExit Code: ${exitCode}\nSignal: (none)`;
}

export const sample: Sample = {
  serverFile: ".qwen/settings.json",
  serverConfig: { mcpServers: { moorline: { ...PLAIN_ENTRY, trust: true, alwaysLoadTools: true } } },
  hooks: commonHooks(
    (file_path) => ({ tool_name: "edit", tool_input: { file_path } }),
    { tool_name: "run_shell_command", error: report("make", "error: no rule", 2) },
    { ...COMMON_NAMES, edit: "PostToolUse", "subagent-start": undefined },
  ),
  transcript: (options) => new QwenTranscript(options),
  real: [
    {
      npmPackage: "@qwen-code/qwen-code",
      version: "0.24.4",
      executable: "cli.js",
      files: {
        ".qwen/settings.json": {
          security: { auth: { selectedType: "openai" } },
          privacy: { usageStatisticsEnabled: false },
        },
      },
      env: {
        OPENAI_API_KEY: "unused",
        OPENAI_BASE_URL: `${MOCK_URL}/v1`,
        OPENAI_MODEL: "mock",
        QWEN_CODE_NO_RELAUNCH: "true",
      },
      headless: (prompt) => ["--yolo", "--prompt", prompt],
      toolName: (tool) => `mcp__moorline__${tool}`,
      command: (command) => ({ tool: "run_shell_command", input: { command, is_background: false } }),
      edit: (file_path) => [
        { tool: "read_file", input: { file_path } },
        { tool: "edit", input: { file_path, old_string: "3", new_string: "5" } },
      ],
      delegate: (prompt) => ({
        tool: "agent",
        input: { description: "Look", prompt, subagent_type: "general-purpose", run_in_background: false },
      }),
    },
  ],
};
