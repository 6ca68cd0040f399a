// What Cursor and VS Code need beyond the contract: their second stores, and the hooks that they borrow.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { databaseFile } from "../../src/agents/cursor/folder.ts";
import { defaultAgents } from "../../src/agents/setup/choose.ts";
import { replayed } from "../../src/agents/vscode/saved-chat.ts";
import { holders, PATIENT, said, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { clientNamed, machine } from "./machine.ts";
import { sampleOf } from "./sample.ts";
import { CursorComposer } from "./samples/cursor.ts";
import { SavedChat } from "./samples/vscode.ts";
import { readAll, said as spoken } from "./transcripts/reading.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const LINE = "export const RETRIES_BEFORE_GIVING_UP = 5;";
const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\r\n`).join("");
const talk = (user: Sandbox) => said(user).filter((line) => !line.startsWith("tools: "));

/** Runs each hook that is installed for `hosts`, as an editor that loads all their files does. */
function fireAll(user: Sandbox, hosts: string[], payload: object, env = {}): string[] {
  return hosts.flatMap((host) => {
    const { layout, userFile } = clientNamed(host).hooks;
    if (!existsSync(userFile(user.env))) return [];
    const [{ command }] = layout.find(Bun.JSONC.parse(readFileSync(userFile(user.env), "utf8")));
    const options = { cwd: user.userHome, env: { ...user.env, ...env }, stdin: Buffer.from(JSON.stringify(payload)) };
    const run = Bun.spawnSync(["sh", "-c", command], options);
    expect([run.exitCode, run.stderr.toString()]).toEqual([0, ""]);
    return run.stdout.toString() || [];
  });
}

async function userWith(clients: string) {
  const user = await sandbox({ env: PATIENT });
  await user.json(["remember", NOTE, "--kind", "decision"]);
  await user.json(["setup", "--client", clients, "--no-model", "--yes"]);
  return user;
}

test.each([
  ["cursor", "claude"],
  ["cursor", "claude,cursor"],
  ["vscode", "claude"],
  ["vscode", "claude,copilot"],
  ["vscode", "claude,copilot,vscode"],
  ["copilot", "vscode"],
  ["copilot", "copilot,vscode"],
])("an event of %s is acted on once, as its own, with the hooks of %s", async (name, installed) => {
  const user = await userWith(installed);
  const { hooks, transcript } = await sampleOf(name);
  const env = name === "copilot" ? { COPILOT_CLI: "1" } : {};
  const chat = transcript({ cwd: user.cwd, startedAt: Date.now() }).user("Ship on Fridays.").assistant("Noted.");
  const facts = { id: chat.id, cwd: user.cwd, transcript: chat.save(user.userHome) };
  const start = hooks.payload("start", facts);
  const answers = fireAll(user, installed.split(","), start, env);
  expect(answers.map((stdout) => hooks.contextIn(stdout, start))).toEqual([expect.stringContaining(NOTE)]);
  fireAll(user, installed.split(","), hooks.payload("turn-end", facts), env);
  await settle(user);
  expect(said(user)).toEqual(["user: Ship on Fridays.", "assistant: Noted."]);
  expect((await user.json(["sessions"])).sessions).toMatchObject([{ client: name, folder: user.cwd }]);
});

test("Claude Code in an editor's terminal is still Claude Code", async () => {
  const user = await userWith("claude,cursor,vscode");
  const { hooks } = await sampleOf("claude");
  const start = hooks.payload("start", { id: "one", cwd: user.cwd, transcript: join(user.userHome, "one.jsonl") });
  const answers = fireAll(user, ["claude"], start, { CURSOR_VERSION: "3.20.0", VSCODE_PID: "1" });
  expect(answers.map((stdout) => hooks.contextIn(stdout, start))).toEqual([expect.stringContaining(NOTE)]);
});

test("a hook that names no folder takes the workspace's, and with none does nothing", async () => {
  const user = await userWith("cursor,vscode");
  const facts = { id: "one", transcript: new SavedChat({ cwd: user.cwd }).save(user.userHome) };
  const { payload } = (await sampleOf("vscode")).hooks;
  expect(fireAll(user, ["vscode"], payload("start", facts))).toEqual([expect.stringContaining(NOTE)]);
  expect(fireAll(user, ["vscode"], payload("start", { id: "two" }))).toEqual([]);
  expect(fireAll(user, ["cursor"], (await sampleOf("cursor")).hooks.payload("start", { id: "three" }))).toEqual([]);
  await settle(user);
  expect(user.sql("SELECT id FROM conversations")).toEqual([["one"]]);
});

function cursorFile(user: Sandbox, cwd: string, id: string, rows: object[]) {
  const path = `.cursor/projects/${cwd.replace(/\W+/g, "-").slice(1)}/agent-transcripts/${id}/${id}.jsonl`;
  return join(writeFiles(user.userHome, { [path]: jsonLines(rows) }), path);
}
const cursorRow = (role: string, text: string, ...calls: object[]) => ({
  role,
  message: { content: [{ type: "text", text }, ...calls.map((call) => ({ type: "tool_use", ...call }))] },
});
const cursorPrompt = (text: string, stamp = "Monday, Mar 2, 2026, 3:04 PM (UTC-4)") =>
  cursorRow("user", `<timestamp>${stamp}</timestamp>\n<rules>Be kind.</rules>\n<user_query>\n${text}\n</user_query>`);

test("Cursor's transcript files find their folder by its name, and a conversation in both stores is kept once", async () => {
  const user = await sandbox({ env: PATIENT });
  const cwd = user.commit({ "a.ts": `${LINE}\n` }, join(user.root, "my_app.v2", "web-shop"));
  const composer = new CursorComposer({ cwd }).user("Retry more.").assistant("Raising it.");
  composer.save(user.userHome);
  await user.json(["import", "--from", "cursor"]);
  const write = { name: "Write", input: { path: join(cwd, "a.ts"), contents: LINE } };
  const saving = { server: "user-moorline", toolName: "remember", arguments: { text: "Zanzibarqx" } };
  cursorFile(user, cwd, composer.id, [cursorPrompt("Retry more."), cursorRow("assistant", "Raising it.")]);
  cursorFile(user, cwd, "only-a-file", [
    cursorPrompt("Name the limit."),
    cursorRow("assistant", "Named.", write, { name: "CallMcpTool", input: saving }),
  ]);
  expect(await user.json(["import", "--from", "cursor"])).toMatchObject({ transcripts: 2, unchanged: 0 });
  expect(talk(user).sort()).toEqual([
    "assistant: Named.",
    "assistant: Raising it.",
    "user: Name the limit.",
    "user: Retry more.",
  ]);
  expect(await holders(user, "Zanzibarqx")).toEqual([]);
  expect((await user.json(["why", "a.ts:1"], { cwd })).exchanges).toMatchObject([
    { client: "cursor", session: "only-a-file", certain: true, at: expect.stringContaining("2026-03-02T19:04") },
  ]);
});

test.each([true, false])("what is said in Cursor during a pause stays out (with times: %p)", async (hasTimes) => {
  const user = await userWith("cursor");
  const { payload } = (await sampleOf("cursor")).hooks;
  const rows: object[] = [];
  async function turn(prompt: string, env = {}, at = Date.now()) {
    const minute = `${new Date(at).toUTCString().slice(0, -7)} (UTC)`;
    rows.push(
      hasTimes ? cursorPrompt(prompt, minute) : cursorRow("user", prompt),
      cursorRow("assistant", `On ${prompt}`),
    );
    const facts = { id: "one", cwd: user.cwd, prompt, transcript: cursorFile(user, user.cwd, "one", rows) };
    for (const event of ["prompt", "turn-end"]) fireAll(user, ["cursor"], payload(event, facts), env);
    await settle(user);
  }
  await turn("the first");
  await user.json(["pause"]);
  await turn("Zanzibarqx one");
  await turn("Zanzibarqx one");
  await user.json(["resume"]);
  await turn("Zanzibarqx two", { MOORLINE_DISABLE: "1" });
  // A prompt states only its minute, so one in the minute in which a pause ends is left out too.
  await turn("the last", {}, Date.now() + 60_000);
  expect(await holders(user, "Zanzibarqx")).toEqual([]);
  expect(talk(user)).toEqual([
    "user: the first",
    "assistant: On the first",
    "user: the last",
    "assistant: On the last",
  ]);
});

test("Cursor's database is read despite empty values, and an older conversation's folder is its workspace's", async () => {
  const user = await sandbox({ env: PATIENT });
  const composer = new CursorComposer({ cwd: user.cwd }).user("Go.");
  composer.tool("write", { file_path: "refused.ts" }, {}, { userDecision: "rejected" }).assistant("Half a rep");
  composer.head = { status: "generating" };
  composer.save(user.userHome);
  const file = databaseFile(user.env);
  using database = new Database(file);
  database.run(
    "INSERT INTO cursorDiskKV VALUES ('composerData:a', NULL), ('composerData:b', '{'), ('bubbleId:b:1', NULL)",
  );
  const folder = pathToFileURL(user.cwd).href;
  const storage = writeFiles(join(dirname(file), "../workspaceStorage/1a"), {
    "workspace.json": JSON.stringify({ folder }),
  });
  using workspace = new Database(join(storage, "state.vscdb"));
  const listing = JSON.stringify({ allComposers: [{ composerId: composer.id }] });
  workspace.run("CREATE TABLE ItemTable AS SELECT 'composer.composerData' AS key, ? AS value", [listing]);
  expect(await user.json(["import", "--from", "cursor"])).toMatchObject({ transcripts: 1, failed: 0 });
  expect(said(user)).toEqual(["user: Go."]);
  expect((await user.json(["sessions"])).sessions).toMatchObject([{ folder: user.cwd }]);
});

test("a damaged store is reported by name", async () => {
  const user = await sandbox({ env: PATIENT });
  const chat = new SavedChat({ cwd: user.cwd }).save(user.userHome);
  for (const [name, path] of [
    ["cursor", databaseFile(user.env)],
    ["vscode", chat],
  ]) {
    writeFiles("/", { [path]: "no store at all\n".repeat(100) });
    const { code, stdout } = await user.run(["import", "--from", name]);
    expect([code, stdout]).toEqual([1, expect.stringContaining(`${path} cannot be read`)]);
  }
});

test("VS Code's log of events and its saved chat give the same messages, so they are kept once", async () => {
  const user = await sandbox({ env: PATIENT });
  user.commit({ "a.ts": `${LINE}\n` });
  const input = { replacements: [{ filePath: join(user.cwd, "a.ts"), oldString: "// limit", newString: LINE }] };
  const chat = new SavedChat({ cwd: user.cwd }).user("yes").tool("multi_replace_string_in_file", input, "Edited.");
  chat.assistant("Done.").user("yes").assistant("Done.").save(user.userHome);
  const events = [
    ["session.start", { sessionId: chat.id }],
    ["user.message", { content: "yes" }],
    ["tool.execution_start", { toolCallId: "1", toolName: "multi_replace_string_in_file", arguments: input }],
    ["tool.execution_complete", { toolCallId: "1", success: true }],
    ["assistant.message", { content: "Done." }],
  ].map(([type, data]) => ({ type, data, id: crypto.randomUUID(), timestamp: new Date(Date.now() - 60_000) }));
  const log = join(user.userHome, chat.storage, `GitHub.copilot-chat/transcripts/${chat.id}.jsonl`);
  writeFiles("/", { [log]: `\ufeff${jsonLines(events)}{"type":"user.mes` });
  expect(await user.json(["import", "--from", "vscode"])).toMatchObject({ transcripts: 1 });
  expect(said(user)).toEqual(["user: yes", "tools: edited a.ts", "assistant: Done."]);
  expect((await user.json(["why", "a.ts:1"])).exchanges).toMatchObject([{ client: "vscode", certain: true }]);
  // The editor keeps only its latest logs.
  rmSync(log);
  await user.json(["import", "--from", "vscode"]);
  expect(said(user).slice(3)).toEqual(["user: yes", "assistant: Done."]);
  expect((await user.run(["sessions", "resume", chat.id])).stderr).toContain("VS Code has no command");
});

test("an older saved chat is one document, with replies as they were shown, in a workspace of several folders", async () => {
  const home = tempFolder();
  const reference = { kind: "inlineReference", inlineReference: { name: "total" } };
  const requests = [
    {
      message: { text: "Where?" },
      response: [{ value: "In " }, reference, { value: "." }, { kind: "thinking", value: "Hm." }],
    },
    { message: { text: "Why?" }, response: [{ value: "Beca" }], modelState: { value: 0 } },
  ];
  writeFiles(home, {
    "all.code-workspace": '{ // mine\n "folders": [{ "path": "api" }, { "path": "web" }], }',
    "1a/workspace.json": JSON.stringify({ workspace: pathToFileURL(join(home, "all.code-workspace")).href }),
    "1a/chatSessions/one.json": `\ufeff${JSON.stringify({ requests })}`,
  });
  const read = await readAll("vscode", join(home, "1a/chatSessions/one.json"));
  expect(read.conversation).toMatchObject({ id: "one", cwd: join(home, "api") });
  expect(spoken(read.turns)).toEqual(["user: Where?", "assistant: In total.", "user: Why?"]);
});

test("a log of changes replays to the document, and no log throws or reaches a prototype", () => {
  const lists = fc.array(fc.tuple(fc.array(fc.nat()), fc.option(fc.nat(5), { nil: undefined })));
  const replays = (pushes: [number[], number | undefined][]) => {
    const changes = pushes.map(([v, i]) => ({ kind: 2, k: ["a", 0, "list"], v, i }));
    const list = pushes.reduce<number[]>((before, [v, i]) => [...before.slice(0, i), ...v], []);
    const log = [{ kind: 0, v: { a: [{ list: [], gone: 1 }] } }, ...changes, { kind: 3, k: ["a", 0, "gone"] }];
    expect(replayed(log)).toEqual({ a: [{ list }] });
  };
  fc.assert(fc.property(lists, replays), { seed: 1, numRuns: 60 });
  const key = fc.constantFrom("a", "length", "__proto__", "constructor", "prototype", "planted", 0, -1, 1e9, null);
  const change = fc.record({ kind: fc.nat(4), k: fc.array(key, { maxLength: 3 }), v: fc.jsonValue(), i: fc.integer() });
  const survives = (changes) => void replayed([{ kind: 0, v: { a: [{}] } }, ...changes]);
  fc.assert(fc.property(fc.array(change), survives), { seed: 1, numRuns: 300 });
  expect("planted" in {} || "planted" in []).toBe(false);
});

test("VS Code's hooks do not make Copilot CLI look installed", () => {
  const user = machine();
  user.setup("vscode");
  expect(defaultAgents(join(user.home, ".moorline"), user.env).map(({ name }) => name)).toEqual(["vscode"]);
});

test.each([[[".codeium/windsurf"]], [[".codeium/windsurf", ".config/devin"]]])(
  "Windsurf is set up in %p",
  (folders) => {
    const user = machine();
    for (const folder of folders) mkdirSync(join(user.home, folder), { recursive: true });
    const before = user.snapshot();
    user.setup("windsurf");
    const written = Object.keys(user.snapshot()).filter((path) => !(path in before));
    expect(written.sort()).toEqual(folders.map((folder) => `${folder}/mcp_config.json`));
    user.uninstall();
    expect(user.snapshot()).toEqual(before);
  },
);
