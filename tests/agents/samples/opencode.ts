import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { MOCK_URL } from "../../support/mock-model.ts";
import { LISTED_ENTRY, pluginHooks, type Sample } from "../sample.ts";

const SESSION = "(id PRIMARY KEY, parent_id, directory, time_created)";
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS session ${SESSION};
  CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, data);
  CREATE TABLE IF NOT EXISTS session_message (id PRIMARY KEY, session_id, type, seq, time_updated, data);`;

export class OpenCodeTranscript {
  id = `ses_${crypto.randomUUID().replaceAll("-", "")}`;
  readonly cwd: string;
  readonly messages: { role: string; time: { created: number; completed?: number }; parts: object[] }[] = [];
  private clock: number;

  constructor(
    { cwd, startedAt = Date.now() - 3_600_000 }: { cwd: string; startedAt?: number },
    readonly version = 1,
  ) {
    this.cwd = cwd;
    this.clock = startedAt;
  }

  message(role: string, ...parts: object[]) {
    this.clock += 250;
    this.messages.push({ role, time: { created: this.clock, completed: this.clock + 100 }, parts });
    return this;
  }

  user(text: string) {
    return this.message("user", { type: "text", text });
  }

  injected(text: string) {
    return this.message(this.version === 1 ? "user" : "synthetic", { type: "text", text, synthetic: true });
  }

  assistant(text: string) {
    return this.message("assistant", { type: "text", text });
  }

  tool(name: string, input: object, text: string, exit?: number) {
    const [id, state] = [`call_${this.clock}`, { status: "completed", input, metadata: { exit } }];
    const content = [text, ...(exit ? [`Exited with code ${exit}`] : [])].map((text) => ({ type: "text", text }));
    const part =
      this.version === 1
        ? { tool: name, callID: id, state: { ...state, output: text } }
        : { name, id, state: { ...state, content } };
    return this.message("assistant", { type: "tool", ...part });
  }

  command(command: string, output: string, exitCode: number) {
    return this.tool(this.version === 1 ? "bash" : "shell", { command }, output, exitCode);
  }

  edit(path: string) {
    return this.tool(
      "edit",
      { [this.version === 1 ? "filePath" : "path"]: path, oldString: "3", newString: "5" },
      "Edited.",
    );
  }

  save(home: string) {
    const folder = join(home, ".local/share/opencode");
    mkdirSync(folder, { recursive: true });
    using db = new Database(join(folder, "opencode.db"));
    db.run(`PRAGMA journal_mode = WAL; ${SCHEMA}`);
    const put = (table: string, ...values: unknown[]) =>
      db.run(`REPLACE INTO ${table} VALUES (${values.map(() => "?")})`, values);
    if (this.version === 2) db.run(`CREATE TABLE IF NOT EXISTS session_v2 ${SESSION}`);
    put(this.version === 1 ? "session" : "session_v2", this.id, null, this.cwd, this.messages[0]?.time.created);
    const tokens = { input: 70, output: 20, reasoning: 0, cache: { read: 30, write: 0 } };
    for (const [seq, { role, time, parts }] of this.messages.entries()) {
      const id = `msg_${this.id}_${seq}`;
      const updated = time.completed ?? time.created;
      if (this.version === 2) {
        const data = role === "assistant" ? { model: { id: "m" }, content: parts, tokens } : parts[0];
        put("session_message", id, this.id, role, seq, updated, JSON.stringify({ time, ...data }));
        continue;
      }
      put("message", id, this.id, time.created, updated, JSON.stringify({ role, time, modelID: "m", tokens }));
      for (const [index, part] of parts.entries()) put("part", `${id}_${index}`, id, this.id, JSON.stringify(part));
    }
    return `${db.filename}#${this.id}`;
  }
}

const MOCK = {
  npm: "@ai-sdk/openai-compatible",
  options: { baseURL: `${MOCK_URL}/v1`, apiKey: "unused" },
  models: { m: {} },
};
const EITHER_VERSION = {
  executable: "bin/opencode",
  files: {
    ".config/opencode/opencode.json": {
      $schema: "https://opencode.ai/config.json",
      model: "mock/m",
      provider: { mock: MOCK },
    },
  },
  env: {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    // Version 1 tries to install its plugin package, and only warns when it cannot.
    npm_config_offline: "true",
    npm_config_fetch_retries: "0",
  },
  toolName: (tool: string) => `moorline_${tool}`,
};

export const sample: Sample = {
  serverFile: ".config/opencode/opencode.json",
  serverConfig: { mcp: { moorline: { ...LISTED_ENTRY, codemode: false } } },
  hooks: pluginHooks(
    (filePath) => ({ tool_name: "edit", tool_input: { filePath } }),
    ["start", "subagent-start", "prompt", "turn-end", "subagent-end", "compaction", "end"],
  ),
  transcript: (options) => new OpenCodeTranscript(options),
  real: [
    {
      ...EITHER_VERSION,
      npmPackage: `opencode-linux-${process.arch}`,
      version: "1.19.5",
      headless: (prompt) => ["run", prompt],
      command: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
      edit: (filePath) => [{ tool: "edit", input: { filePath, oldString: "3", newString: "5" } }],
      delegate: (prompt) => ({ tool: "task", input: { description: "Look", prompt, subagent_type: "general" } }),
    },
    {
      ...EITHER_VERSION,
      npmPackage: `@opencode/cli-linux-${process.arch}`,
      version: "2.2.5",
      headless: (prompt) => ["run", "--standalone", prompt],
      command: (command) => ({ tool: "shell", input: { command } }),
      edit: (path) => [{ tool: "edit", input: { path, oldString: "3", newString: "5" } }],
      delegate: (prompt) => ({ tool: "subagent", input: { description: "Look", prompt, agent: "general" } }),
    },
  ],
};
