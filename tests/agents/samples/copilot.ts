import { MOCK_URL } from "../../support/mock-model.ts";
import { COMMON_NAMES, commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";
import { SampleFile } from "../sample-file.ts";

export class CopilotTranscript extends SampleFile {
  constructor(options: { cwd: string; startedAt?: number }) {
    super(options);
    this.event("session.start", { sessionId: this.id, context: { cwd: this.cwd, branch: "main" } });
  }

  protected files(lines: string) {
    return { [`.copilot/session-state/${this.id}/events.jsonl`]: lines };
  }

  event(type: string, data: object, fields: object = {}) {
    return this.add({ type, data, id: crypto.randomUUID(), timestamp: this.tick(), ...fields });
  }

  user(content: string) {
    return this.event("user.message", { content, transformedContent: `<current_datetime/>\n\n${content}` });
  }

  injected(additionalContext: string) {
    return this.event("hook.end", { hookType: "sessionStart", output: { additionalContext } });
  }

  assistant(content: string) {
    const usage = { model: "gpt-5.5", inputTokens: 100, outputTokens: 20, cacheReadTokens: 30 };
    return this.event("session.usage_record", { usage }).event("assistant.message", { content });
  }

  tool(toolName: string, input: object | string, content: string) {
    const toolCallId = `call_${this.clock}`;
    this.event("tool.execution_start", { toolCallId, toolName, arguments: input });
    return this.event("tool.execution_complete", { toolCallId, success: true, result: { content } });
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool("bash", { command }, report(output, exitCode));
  }

  edit(path: string) {
    return this.tool("apply_patch", `*** Begin Patch\n*** Update File: ${path}\n@@\n*** End Patch`, "Modified 1 file.");
  }
}

const report = (output: string, exitCode: number) => `${output}\n<shellId: 0 completed with exit code ${exitCode}>`;

const common = commonHooks(
  (path) => ({ tool_name: "Edit", tool_input: { path, old_str: "3", new_str: "5" } }),
  { tool_result: { result_type: "success", text_result_for_llm: report("error: no rule", 2) } },
  { ...COMMON_NAMES, failure: "PostToolUse", "subagent-start": "UserPromptSubmit", "subagent-end": undefined },
);

export const sample: Sample = {
  serverFile: ".copilot/mcp-config.json",
  serverConfig: { mcpServers: { moorline: { type: "local", ...PLAIN_ENTRY, tools: ["*"] } } },
  hooks: {
    payload(event, facts) {
      const payload = common.payload(event, facts);
      const subagent = event === "subagent-start" && { agent_id: facts.id, parent_agent_id: "parent" };
      return payload && { ...payload, ...subagent, timestamp: new Date().toISOString() };
    },
    contextIn: (stdout, payload) =>
      payload.hook_event_name === "PreToolUse"
        ? common.contextIn(stdout, payload)
        : JSON.parse(stdout).additionalContext,
  },
  transcript: (options) => new CopilotTranscript(options),
  real: [
    {
      npmPackage: `@github/copilot-linux-${process.arch}`,
      version: "1.0.102",
      executable: "copilot",
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${MOCK_URL}/v1`,
        COPILOT_MODEL: "mock",
        COPILOT_AUTO_UPDATE: "false",
      },
      headless: (prompt) => ["--allow-all-tools", "--prompt", prompt],
      toolName: (tool) => `moorline-${tool}`,
      command: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
      edit: (path) => [{ tool: "edit", input: { path, old_str: "3", new_str: "5" } }],
      delegate: (prompt) => ({
        tool: "task",
        input: { name: "look", description: "Look", prompt, agent_type: "general-purpose", mode: "sync" },
      }),
    },
  ],
};
