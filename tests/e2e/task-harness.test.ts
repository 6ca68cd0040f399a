// The harness that compares an agent with and without Moorline. The model is scripted, so this shows only that it works.
import { expect, test } from "bun:test";
import { join } from "node:path";
import examples from "../../scripts/bench/tasks/examples.json";
import { testModels } from "../support/models.ts";
import {
  CODEX_FLAGS,
  executableOf,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
  runBesideMock,
} from "../support/real-clients.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const HARNESS = join(import.meta.dir, "../../scripts/bench/tasks.ts");
const VARIABLES = [
  "ANTHROPIC_BASE_URL",
  "ANTHROPIC_API_KEY",
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "MOCK_API_KEY",
  "MOORLINE_PROMPT_BUDGET_MS",
];
const COMMAND = "echo 'audit_log_days = 400' >> service.conf";
const CLIENTS = {
  claude: { flags: [], edit: { tool: "Bash", input: { command: COMMAND } } },
  codex: {
    flags: CODEX_FLAGS,
    edit: { tool: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd: COMMAND })}))` },
  },
};

test.skipIf(noRealClients).each(["claude", "codex"] as const)(
  "a task is run through %s without and with its earlier conversations, and is checked and costed",
  async (client) => {
    await testModels();
    const user = await sandbox({ env: { MOORLINE_PROMPT_BUDGET_MS: "8000" } });
    const { files, ...task } = examples[0];
    user.commit(files);
    writeFiles(user.root, { "tasks.json": JSON.stringify([{ ...task, repository: "project" }]) });
    const { flags, edit } = CLIENTS[client];
    const { stdout, requests } = await runBesideMock(
      [
        ...[process.execPath, HARNESS, join(user.root, "tasks.json"), `--${client}`, executableOf(client), "--json"],
        ...VARIABLES.flatMap((name) => ["--env", name]),
        ...["--", ...flags],
      ],
      user,
      [{ say: "For how long?" }, edit, { say: "Added." }],
    );

    expect(JSON.parse(stdout)).toEqual([
      { task: task.name, moorline: false, passed: false, cost: { turns: 1, input: 50, output: 5 } },
      { task: task.name, moorline: true, passed: true, cost: { turns: 2, input: 100, output: 10 } },
    ]);
    expect(requests[0]).not.toMatch(/400 days|moorline-memory/);
    expect(requests[1]).toContain("400 days");
    expect(user.git(["status", "--porcelain"])).toBe("");
  },
  REAL_CLIENT_TIMEOUT_MS,
);
