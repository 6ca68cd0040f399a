import { MOCK_URL } from "../../support/mock-model.ts";
import { PLAIN_ENTRY, pluginHooks, type Sample } from "../sample.ts";
import { SampleFile } from "../sample-file.ts";

export class PiTranscript extends SampleFile {
  override readonly rows: object[] = [
    { type: "session", version: 3, id: this.id, timestamp: this.tick(), cwd: this.cwd },
  ];

  protected files(lines: string) {
    return {
      [`.pi/agent/sessions/-${this.cwd.replaceAll("/", "-")}--/2026-12-29T13-49-49-570Z_${this.id}.jsonl`]: lines,
    };
  }

  row(type: string, fields: object) {
    return this.add({ type, id: crypto.randomUUID().slice(0, 8), timestamp: this.tick(), ...fields });
  }

  user(text: string) {
    return this.row("message", { message: { role: "user", content: [{ type: "text", text }] } });
  }

  injected(content: string) {
    return this.row("custom_message", { customType: "moorline", content, display: false });
  }

  assistant(text: string) {
    const usage = { input: 70, output: 20, cacheRead: 30, cacheWrite: 0 };
    return this.row("message", {
      message: { role: "assistant", content: [{ type: "text", text }], model: "m", usage },
    });
  }

  tool(name: string, input: object, text: string, isError = false) {
    const id = `call_${this.clock}`;
    this.row("message", {
      message: { role: "assistant", content: [{ type: "toolCall", id, name, arguments: input }] },
    });
    return this.row("message", {
      message: { role: "toolResult", toolCallId: id, content: [{ type: "text", text }], isError },
    });
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool(
      "bash",
      { command },
      exitCode ? `${output}\n\nCommand exited with code ${exitCode}` : output,
      exitCode > 0,
    );
  }

  edit(path: string) {
    return this.tool(
      "edit",
      { path: path.replace(`${this.cwd}/`, ""), edits: [{ oldText: "3", newText: "5" }] },
      "Replaced.",
    );
  }
}

export const sample: Sample = {
  serverFile: ".pi/agent/mcp.json",
  serverConfig: { mcpServers: { moorline: { ...PLAIN_ENTRY, exposure: "direct" } } },
  hooks: pluginHooks(
    (path) => ({ tool_name: "edit", tool_input: { path } }),
    ["start", "prompt", "turn-end", "compaction", "end"],
  ),
  transcript: (options) => new PiTranscript(options),
  real: [
    {
      npmPackage: "@earendil-works/pi-coding-agent",
      version: "1.11.0",
      executable: "dist/bundle/cli.js",
      files: {
        ".pi/agent/models.json": {
          providers: {
            mock: { baseUrl: `${MOCK_URL}/v1`, api: "openai-completions", apiKey: "unused", models: [{ id: "m" }] },
          },
        },
      },
      env: { PI_OFFLINE: "1" },
      headless: (prompt) => ["--provider", "mock", "--model", "m", "--print", prompt],
      toolName: (tool) => `mcp__moorline__${tool}`,
      command: (command) => ({ tool: "bash", input: { command } }),
      edit: (path) => [{ tool: "edit", input: { path, edits: [{ oldText: "3", newText: "5" }] } }],
    },
  ],
};
