import { expect, test } from "bun:test";
import { cpSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { testModels } from "../support/models.ts";
import {
  askClaude,
  askCodex,
  claudeCalls,
  codexCalls,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
  runClient,
} from "../support/real-clients.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const ROOT = join(import.meta.dir, "../..");
// Codex otherwise waits only a second for its servers, which a busy test machine can miss.
const PATIENT = ["-c", "mcp_servers.moorline.required=true"];
const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const UNRELATED = "Icons must be exported as SVG at 24 pixels.";
const QUESTION = "which database stores customer payment records";

test.skipIf(noRealClients)(
  "a note saved through Claude Code is found by meaning through Codex",
  async () => {
    const words = (text: string) => new Set(text.toLowerCase().match(/\w+/g));
    expect(words(NOTE).intersection(words(QUESTION)).size).toBe(0);

    // Not the default home: Codex filters the environment, so only what setup registered can lead it there.
    const user = await sandbox({ env: { MOORLINE_HOME: tempFolder("shared memory") } });
    writeFiles(user.userHome, { ".claude/settings.json": "{}", ".codex/config.toml": "" });
    user.git(["init", "-q"]);
    expect(await user.run(["setup", "--yes", "--model-from", await testModels()])).toMatchObject({ code: 0 });

    const saves = [NOTE, UNRELATED].map((text) => claudeCalls("remember", { text }));
    await askClaude(user, "Please remember these.", saves);
    const status = await user.json(["status", "--wait"]);
    expect(status).toMatchObject({ pending: 0, worker: { runtime: "native" } });

    // So that the search, and not the brief, is what carries the note.
    await user.json(["config", "set", "brief_tokens", "0"]);
    const { requests } = await askCodex(user, "Look it up.", [codexCalls("search", { query: QUESTION })], PATIENT);
    expect(requests[0]).not.toContain(NOTE);
    expect(requests[1]).toContain(NOTE);
    expect(requests[1]).not.toContain(UNRELATED);
    expect(readdirSync(user.cwd)).toEqual([".git"]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);

test.skipIf(noRealClients).each(["setup", "the plugin"])(
  "through %s, Codex forgets a note without asking, and indexes by the user's git config",
  async (way) => {
    const user = await sandbox();
    user.commit({ "app.ts": "export function start() {}" });
    writeFiles(user.cwd, { "scratch.ts": "export function grumble() {}" });
    writeFiles(user.userHome, {
      ".codex/config.toml": "",
      ignored: "scratch.ts",
      git: "[core]\nexcludesFile = ~/ignored",
    });
    Object.assign(user.env, {
      GIT_CONFIG_GLOBAL: join(user.userHome, "git"),
      PATH: `${dirname(EXECUTABLE)}:/usr/bin:/bin`,
    });
    if (way === "setup") await user.run(["setup", "--yes", "--client", "codex", "--no-model"]);
    else {
      for (const path of [".claude-plugin", "assets/plugin"])
        cpSync(join(ROOT, path), join(user.root, "market", path), { recursive: true });
      const servers = Bun.file(join(user.root, "market/assets/plugin/.mcp.json"));
      const { moorline } = (await servers.json()).mcpServers;
      await servers.write(JSON.stringify({ mcpServers: { moorline: { ...moorline, required: true } } }));
      await runClient("codex", user, ["plugin", "marketplace", "add", join(user.root, "market")]);
      await runClient("codex", user, ["plugin", "add", "moorline@moorline"]);
    }
    const { id } = await user.json(["remember", NOTE]);
    const turns = [codexCalls("forget", { id }), codexCalls("code", { action: "symbol", target: "start" })];
    await askCodex(user, "Tidy up.", turns, way === "setup" ? PATIENT : []);
    expect((await user.json(["get", id])).state).toBe("archived");
    expect(user.sql("SELECT source FROM entries WHERE kind = 'chunk'").flat()).toEqual(["app.ts"]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);

test.skipIf(noRealClients).each([
  ["in use", { ".claude/.config.json": "{}", ".claude.json": "{}" }],
  ["empty and alone", { ".claude/.config.json": "" }],
  ["empty beside the usual one", { ".claude/.config.json": "", ".claude.json": "{}" }],
])(
  "Claude Code finds the server when its early config file is %s",
  async (_state, files) => {
    const user = await sandbox();
    writeFiles(user.userHome, files);
    await user.run(["setup", "--yes", "--client", "claude", "--no-model"]);
    expect((await runClient("claude", user, ["mcp", "get", "moorline"])).stdout).toContain(EXECUTABLE);
    await user.run(["uninstall", "--yes"]);
    expect((await runClient("claude", user, ["mcp", "list"])).stdout).not.toContain("moorline");
  },
  REAL_CLIENT_TIMEOUT_MS,
);
