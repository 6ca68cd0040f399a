// Written from VS Code's documentation and source. VS Code itself was not run.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { userFolder } from "../../../src/agents/vscode/folder.ts";
import { COMMON_NAMES, commonHooks, PLAIN_ENTRY, type Sample } from "../sample.ts";
import { SampleFile } from "../sample-file.ts";

/** A chat as the editor saves it: a log of changes. */
export class SavedChat extends SampleFile {
  readonly storage = join(userFolder({ HOME: "/" }), "workspaceStorage", this.id.slice(0, 8));
  #requests = 0;

  constructor(options: { cwd: string; startedAt?: number }) {
    super(options);
    this.add({ kind: 0, v: { version: 3, sessionId: this.id, creationDate: this.clock, requests: [] } });
  }

  protected files(lines: string) {
    return {
      [`${this.storage}/chatSessions/${this.id}.jsonl`]: lines,
      [`${this.storage}/workspace.json`]: JSON.stringify({ folder: pathToFileURL(this.cwd).href }),
    };
  }

  /** Changes the latest request. */
  change(kind: number, keys: string[], v: unknown) {
    return this.add({ kind, k: ["requests", this.#requests - 1, ...keys], v });
  }

  user(text: string) {
    this.#requests++;
    const result = { metadata: { toolCallRounds: [], toolCallResults: {} } };
    const request = { timestamp: Date.parse(this.tick()), message: { text }, response: [], result };
    return this.add({ kind: 2, k: ["requests"], v: [request] });
  }

  assistant(response: string, toolCalls: object[] = []) {
    return this.change(2, ["response"], [{ value: response }]).change(
      2,
      ["result", "metadata", "toolCallRounds"],
      [{ response, toolCalls }],
    );
  }

  tool(name: string, input: object, value: string) {
    const id = `call_${this.tick()}`;
    this.assistant("", [{ id, name, arguments: JSON.stringify(input) }]);
    return this.change(1, ["result", "metadata", "toolCallResults", id], { content: [{ value }] });
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool("run_in_terminal", { command }, exitCode ? failed(output, exitCode) : output);
  }

  edit(filePath: string) {
    return this.tool("replace_string_in_file", { filePath, oldString: "3", newString: "5" }, "Edited.");
  }

  injected() {
    return this;
  }
}

const failed = (output: string, exitCode: number) => `${output}\n\nCommand exited with code ${exitCode}`;

const common = commonHooks(
  (filePath) => ({ tool_name: "multi_replace_string_in_file", tool_input: { replacements: [{ filePath }] } }),
  { tool_name: "run_in_terminal", tool_response: failed("error: no rule", 2) },
  { ...COMMON_NAMES, failure: "PostToolUse", "subagent-start": undefined, "subagent-end": undefined, end: undefined },
);

export const sample: Sample = {
  serverFile: ".config/Code/User/mcp.json",
  serverConfig: { servers: { moorline: { type: "stdio", ...PLAIN_ENTRY } } },
  hooks: {
    payload(event, { transcript, ...facts }) {
      const log = `/state/workspaceStorage/1a2b/GitHub.copilot-chat/transcripts/${facts.id}.jsonl`;
      const payload = common.payload(event, { ...facts, transcript: transcript ?? log });
      return payload && { ...payload, timestamp: new Date().toISOString() };
    },
    contextIn: common.contextIn,
  },
  transcript: (options) => new SavedChat(options),
  lacks: ["tokens"],
};
