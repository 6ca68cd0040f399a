// Builders that write the same conversation in each client's dialect, with the bookkeeping rows that real files have.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface TranscriptOptions {
  id?: string;
  cwd?: string;
  branch?: string;
  startedAt?: number;
  /** Makes this the transcript of a subagent of that session. */
  parentId?: string;
}

export const PREAMBLE =
  "<system_instruction>\nYou are inside Workbench, a desktop app with parallel workspaces in folders.\n</system_instruction>";

/** The prompt with which Claude Code hands an approved plan to a fresh context. */
export const planPrompt = (plan: string) =>
  `Implement the following plan:\n\n${plan}\n\nIf you need specific details from before exiting plan mode, read: /a.jsonl`;

export abstract class TranscriptBuilder {
  abstract readonly client: "claude" | "codex";
  readonly id: string;
  readonly cwd: string;
  readonly branch: string;
  readonly parentId?: string;
  rows: Record<string, unknown>[] = [];
  promptId = "";
  protected clock: number;

  constructor(options: TranscriptOptions = {}) {
    this.id = options.id ?? crypto.randomUUID();
    this.cwd = options.cwd ?? "/home/dev/proj";
    this.branch = options.branch ?? "main";
    this.parentId = options.parentId;
    this.clock = options.startedAt ?? Date.now() - 3_600_000;
  }

  abstract user(text: string): this;
  abstract assistant(text: string, contextTokens?: number): this;
  abstract reasoning(text: string): this;
  abstract command(command: string, output?: string, exitCode?: number): this;
  abstract edit(path: string, error?: string): this;
  abstract mcp(server: string, tool: string, input: object, output: string): this;
  /** Context that a hook added. */
  abstract injected(text: string): this;
  abstract compact(summary: string): this;
  abstract fork(): TranscriptBuilder;
  /** Where the client keeps this file, from the user's home. */
  abstract get relativePath(): string;

  text() {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }

  /** Writes the whole file under `home`, and returns its path. */
  save(home: string) {
    const path = join(home, this.relativePath);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.text());
    return path;
  }

  protected tick() {
    this.clock += 250;
    return new Date(this.clock).toISOString();
  }
}

const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

export class ClaudeTranscript extends TranscriptBuilder {
  readonly client = "claude";
  private lastUuid: string | null = null;

  get relativePath() {
    const folder = join(".claude/projects", this.cwd.replace(/[^A-Za-z\d]/g, "-"));
    return join(folder, this.parentId ? `${this.parentId}/subagents/agent-${this.id}.jsonl` : `${this.id}.jsonl`);
  }

  /** Adds a row of the conversation with any fields. */
  row(fields: object) {
    const uuid = crypto.randomUUID();
    this.rows.push({
      parentUuid: this.lastUuid,
      isSidechain: Boolean(this.parentId),
      agentId: this.parentId && this.id,
      ...fields,
      uuid,
      timestamp: this.tick(),
      userType: "external",
      cwd: this.cwd,
      sessionId: this.parentId ?? this.id,
      version: "2.1.358",
      gitBranch: this.branch,
    });
    this.lastUuid = uuid;
    return this;
  }

  userRow(content: unknown, fields: object = {}) {
    return this.row({ promptId: this.promptId, type: "user", message: { role: "user", content }, ...fields });
  }

  user(text: string) {
    this.promptId = crypto.randomUUID();
    const sessionId = this.parentId ?? this.id;
    this.rows.push({ type: "queue-operation", operation: "enqueue", sessionId, content: text });
    this.userRow(text, { turnPromptId: this.promptId });
    this.rows.push({ type: "api-request-blob", sessionId, message: { role: "user", content: text } });
    this.rows.push({ type: "last-prompt", lastPrompt: text, sessionId });
    return this;
  }

  assistant(text: string, contextTokens?: number) {
    return this.block({ type: "text", text }, contextTokens);
  }

  reasoning(thinking: string) {
    return this.block({ type: "thinking", thinking, signature: newId("sig") });
  }

  tool(name: string, input: object, content: unknown, failed = false, toolUseResult: unknown = content) {
    const id = newId("toolu");
    this.block({ type: "tool_use", id, name, input });
    return this.userRow([{ tool_use_id: id, type: "tool_result", content, is_error: failed }], { toolUseResult });
  }

  refused(name: string, input: object, reason?: string) {
    const next = reason ? `To tell you how to proceed, the user said:\n${reason}` : "STOP what you are doing and wait.";
    return this.tool(
      name,
      input,
      `The user doesn't want to proceed with this tool use. It was rejected. ${next}`,
      true,
    );
  }

  queue(operation: "enqueue" | "dequeue" | "remove" | "popAll", content?: string) {
    this.rows.push({ type: "queue-operation", operation, timestamp: this.tick(), sessionId: this.id, content });
    return this;
  }

  command(command: string, output = "", exitCode = 0) {
    const content = exitCode ? `Exit code ${exitCode}\n${output}` : output;
    return this.tool("Bash", { command }, content, exitCode !== 0, { stdout: output, stderr: "" });
  }

  edit(path: string, error?: string) {
    const content = error ? `<tool_use_error>${error}</tool_use_error>` : "Updated.";
    return this.tool("Edit", { file_path: path, old_string: "one", new_string: "two" }, content, Boolean(error));
  }

  mcp(server: string, tool: string, input: object, text: string) {
    return this.tool(`mcp__${server}__${tool}`, input, [{ type: "text", text }]);
  }

  injected(text: string) {
    return this.row({ attachment: { type: "hook_additional_context", content: [text] }, type: "attachment" });
  }

  compact(summary: string) {
    this.row({ type: "system", subtype: "compact_boundary", compactMetadata: { trigger: "auto", postTokens: 2000 } });
    this.userRow(summary, { isCompactSummary: true });
    this.userRow("<command-name>/compact</command-name>\n<command-args></command-args>");
    return this.userRow(`<local-command-stdout>${summary}</local-command-stdout>`);
  }

  fork() {
    const fork = new ClaudeTranscript({ cwd: this.cwd, branch: this.branch, startedAt: this.clock });
    fork.rows = this.rows.map((row) => ({ ...row, sessionId: fork.id }));
    return fork;
  }

  private block(block: object, contextTokens = 160) {
    const usage = { input_tokens: 10, cache_read_input_tokens: contextTokens - 30, output_tokens: 20 };
    const message = { id: newId("msg"), type: "message", role: "assistant", model: "model", content: [block], usage };
    return this.row({ message, type: "assistant" });
  }
}

export class CodexTranscript extends TranscriptBuilder {
  readonly client = "codex";

  constructor(options: TranscriptOptions & { forkedFrom?: string; meta?: object } = {}) {
    super(options);
    const subagent = { thread_spawn: { parent_thread_id: this.parentId, depth: 1 } };
    this.row("session_meta", {
      id: this.id,
      forked_from_id: options.forkedFrom,
      cwd: this.cwd,
      source: this.parentId ? { subagent } : "exec",
      base_instructions: { text: "Standing instructions." },
      history_mode: this.historyMode,
      git: { branch: this.branch },
      ...options.meta,
    });
  }

  protected get historyMode(): string | undefined {
    return "paginated";
  }

  get relativePath() {
    const time = String(this.rows[0]?.timestamp).slice(0, 19).replaceAll(":", "-");
    return join(".codex/sessions", ...time.slice(0, 10).split("-"), `rollout-${time}-${this.id}.jsonl`);
  }

  row(type: string, payload: object) {
    this.rows.push({ timestamp: this.tick(), ordinal: this.historyMode && this.rows.length, type, payload });
    return this;
  }

  item(type: string, fields: object = {}) {
    const item = { type, id: newId("item"), ...fields };
    return this.row("event_msg", { type: "item_completed", thread_id: this.id, turn_id: this.promptId, item });
  }

  user(text: string) {
    return this.startTurn(text).item("UserMessage", { content: [{ type: "text", text }] });
  }

  assistant(text: string, contextTokens = 160) {
    this.item("AgentMessage", { content: [{ type: "Text", text }] });
    return this.message("assistant", text).tokens(contextTokens);
  }

  reasoning(text: string) {
    return this.item("Reasoning", { summary_text: [text], raw_content: [] });
  }

  command(command: string, output = "", exitCode = 0) {
    return this.script(`tools.exec_command(${JSON.stringify({ cmd: command })})`, output, "CommandExecution", {
      command: ["/bin/bash", "-lc", command],
      cwd: `file://${this.cwd}`,
      parsed_cmd: [{ type: "unknown", cmd: command }],
      status: exitCode ? "failed" : "completed",
      aggregated_output: output,
      exit_code: exitCode,
    });
  }

  edit(path: string, error?: string) {
    const changes = { [path]: { type: "update", unified_diff: "@@ -1 +1 @@\n-one\n+two\n", move_path: null } };
    return this.item("FileChange", { changes, status: error ? "failed" : "completed", stderr: error ?? "" });
  }

  mcp(server: string, tool: string, input: object, text: string) {
    const result = { content: [{ type: "text", text }] };
    const call = `tools.mcp__${server}__${tool}(${JSON.stringify(input)})`;
    return this.script(call, text, "McpToolCall", { server, tool, arguments: input, status: "completed", result });
  }

  injected(text: string) {
    return this.message("developer", text);
  }

  compact(summary: string) {
    return this.summarise(summary).item("ContextCompaction");
  }

  fork(): CodexTranscript {
    return new CodexTranscript({ cwd: this.cwd, branch: this.branch, startedAt: this.clock, forkedFrom: this.id });
  }

  protected startTurn(text: string) {
    this.promptId = crypto.randomUUID();
    this.row("event_msg", { type: "task_started", turn_id: this.promptId, model_context_window: 258_400 });
    this.message("user", `<environment_context>\n  <cwd>${this.cwd}</cwd>\n</environment_context>`);
    return this.row("turn_context", { turn_id: this.promptId, cwd: this.cwd, model: "model" }).message("user", text);
  }

  protected message(role: string, text: string) {
    const type = role === "assistant" ? "output_text" : "input_text";
    return this.row("response_item", { type: "message", role, content: [{ type, text }] });
  }

  protected tokens(total_tokens: number) {
    const info = { last_token_usage: { total_tokens }, model_context_window: 258_400 };
    return this.row("event_msg", { type: "token_count", info });
  }

  protected summarise(summary: string) {
    return this.message("assistant", summary).row("compacted", { message: summary }).tokens(2000);
  }

  private script(call: string, text: string, type: string, fields: object) {
    const call_id = newId("call");
    this.row("response_item", { type: "custom_tool_call", call_id, name: "exec", input: `text(await ${call})` });
    this.item(type, fields);
    const output = [{ type: "input_text", text }];
    return this.row("response_item", { type: "custom_tool_call_output", call_id, output });
  }
}

/** Codex as of 0.140. */
export class LegacyCodexTranscript extends CodexTranscript {
  protected override get historyMode() {
    return undefined;
  }

  override user(message: string) {
    return this.startTurn(message).row("event_msg", { type: "user_message", message, images: [] });
  }

  override assistant(message: string, contextTokens = 160) {
    this.row("event_msg", { type: "agent_message", message });
    return this.message("assistant", message).tokens(contextTokens);
  }

  override reasoning(text: string) {
    return this.row("event_msg", { type: "agent_reasoning", text });
  }

  /** A call by the model and its output, with the event that the client writes between them, if any. */
  call(name: string, input: object, output: string, event?: object) {
    const call_id = newId("call");
    this.row("response_item", { type: "function_call", name, arguments: JSON.stringify(input), call_id });
    if (event) this.row("event_msg", { ...event, call_id });
    return this.row("response_item", { type: "function_call_output", call_id, output });
  }

  override command(cmd: string, output = "", exitCode = 0) {
    const header = `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${exitCode}\nOutput:\n`;
    return this.call("exec_command", { cmd }, header + output);
  }

  override edit(path: string, error?: string) {
    const input = { input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-one\n+two\n*** End Patch` };
    if (error) return this.call("apply_patch", input, error);
    const event = { type: "patch_apply_end", success: true, changes: { [path]: { type: "update" } } };
    return this.call("apply_patch", input, "Exit code: 0\nOutput:\nSuccess.", event);
  }

  override mcp(server: string, tool: string, input: object, text: string) {
    const result = { Ok: { content: [{ type: "text", text }] } };
    const invocation = { server, tool, arguments: input };
    return this.call(tool, input, text, { type: "mcp_tool_call_end", invocation, result });
  }

  override compact(summary: string) {
    return this.summarise(summary).row("event_msg", { type: "context_compacted" });
  }

  override fork() {
    const { cwd, branch, clock: startedAt, id: forkedFrom } = this;
    const fork = new LegacyCodexTranscript({ cwd, branch, startedAt, forkedFrom });
    for (const { type, payload } of this.rows) fork.row(String(type), payload as object);
    return fork;
  }
}

export const TRANSCRIPT_BUILDERS: [name: string, start: (options?: TranscriptOptions) => TranscriptBuilder][] = [
  ["Claude Code", (options) => new ClaudeTranscript(options)],
  ["Codex", (options) => new CodexTranscript(options)],
  ["older Codex", (options) => new LegacyCodexTranscript(options)],
];
