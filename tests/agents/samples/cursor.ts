// Written from Cursor's documentation and from other parsers of its files. Cursor itself was not run.
import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { databaseFile } from "../../../src/agents/cursor/folder.ts";
import { PLAIN_ENTRY, type Sample } from "../sample.ts";
import { SampleFile } from "../sample-file.ts";

/** A conversation in the editor's database. */
export class CursorComposer extends SampleFile {
  head: object = { createdAt: this.clock, workspaceIdentifier: { uri: { fsPath: this.cwd } } };

  protected files() {
    return {};
  }

  bubble(fields: object) {
    return this.add({ bubbleId: crypto.randomUUID(), createdAt: this.tick(), type: 2, text: "", ...fields });
  }

  user(text: string) {
    return this.bubble({ type: 1, text });
  }

  assistant(text: string) {
    return this.bubble({ text });
  }

  tool(name: string, input: object, result: object, more: object = {}) {
    const [rawArgs, json] = [input, result].map((each) => JSON.stringify(each));
    return this.bubble({ toolFormerData: { name, status: "completed", rawArgs, result: json, ...more } });
  }

  command(command: string, output: string, exitCodeV2: number) {
    return this.tool("run_terminal_cmd", { command }, { output, exitCodeV2 });
  }

  edit(file_path: string) {
    return this.tool("search_replace", { file_path, old_string: "3", new_string: "5" }, {});
  }

  injected() {
    return this;
  }

  save(HOME: string) {
    const file = databaseFile({ HOME });
    mkdirSync(dirname(file), { recursive: true });
    using database = new Database(file);
    database.run("CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)");
    const put = (key: string, value: object) =>
      database.run("INSERT INTO cursorDiskKV VALUES (?, ?)", [key, JSON.stringify(value)]);
    const fullConversationHeadersOnly = this.rows.map(({ bubbleId, type }) => ({ bubbleId, type }));
    put(`composerData:${this.id}`, { lastUpdatedAt: this.clock, fullConversationHeadersOnly, ...this.head });
    for (const row of this.rows.toReversed()) put(`bubbleId:${this.id}:${row.bubbleId}`, row);
    return `${file}#${this.id}`;
  }
}

const NAMES = {
  start: "sessionStart",
  prompt: "beforeSubmitPrompt",
  edit: "postToolUse",
  failure: "postToolUseFailure",
  "turn-end": "stop",
  compaction: "preCompact",
  end: "sessionEnd",
};

export const sample: Sample = {
  serverFile: ".cursor/mcp.json",
  serverConfig: { mcpServers: { moorline: PLAIN_ENTRY } },
  hooks: {
    payload: (event, { id, cwd, transcript, prompt, file }) =>
      NAMES[event] && {
        hook_event_name: NAMES[event],
        conversation_id: id,
        generation_id: "generation",
        cursor_version: "3.20.0",
        workspace_roots: [cwd],
        transcript_path: transcript?.endsWith(".jsonl") ? transcript : null,
        ...(event === "prompt" && { prompt }),
        ...(event === "edit" && { tool_name: "Write", tool_input: { file_path: file }, tool_output: "{}", cwd: "" }),
        ...(event === "failure" && {
          tool_name: "Shell",
          tool_input: { command: "make" },
          error_message: "error: no rule",
        }),
      },
    contextIn: (stdout) => JSON.parse(stdout).additional_context,
  },
  transcript: (options) => new CursorComposer(options),
  lacks: ["tokens"],
};
