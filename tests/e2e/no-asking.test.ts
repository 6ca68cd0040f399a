// The whole loop with the real clients: no tool is called, and hooks alone carry what was said.

import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import { holders, said, settle } from "../hooks/agent.ts";
import { testModels } from "../support/models.ts";
import { askClaude, askCodex, noRealClients, REAL_CLIENT_TIMEOUT_MS } from "../support/real-clients.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

setDefaultTimeout(REAL_CLIENT_TIMEOUT_MS);

const DECISION = "We decided to keep invoices in PostgreSQL, because billing needs transactions.";
const QUESTION = "Which database did we pick for customer payment records?";
const BYPASS_TRUST = "--dangerously-bypass-hook-trust";
const ASK = {
  claude: askClaude,
  codex: (place, prompt, turns = []) => askCodex(place, prompt, turns, [BYPASS_TRUST]),
};

async function installed() {
  const user = await sandbox({ env: { MOORLINE_IDLE_SECONDS: "120" } });
  writeFiles(user.userHome, { ".claude/settings.json": "{}", ".codex/config.toml": "" });
  // Starting a process can take a busy test machine the whole default budget.
  writeFiles(user.home, { "config.toml": "prompt_budget_ms = 8000" });
  user.commit({ "README.md": "# Billing\n" });
  expect(await user.run(["setup", "--yes", "--model-from", await testModels()])).toMatchObject({ code: 0 });
  return user;
}

describe.skipIf(noRealClients)("with real clients", () => {
  test.each([
    ["claude", "codex"],
    ["codex", "claude"],
  ] as const)("a decision stated in %s reaches the model in %s, asked for in other words", async (first, second) => {
    const user = await installed();
    await ASK[first](user, DECISION, [{ say: "Understood." }]);
    // So that the brief, which tells of the last conversation, cannot be what carries the decision.
    await ASK[first](user, "Export the toolbar icons as SVG.", [{ say: "The icons are exported." }]);
    await settle(user);

    const { requests } = await ASK[second](user, QUESTION, [{ say: "As recalled." }]);
    expect(requests[0]).toContain(`script: ${DECISION}`);
    expect(requests[0]).toContain("Last state: The icons are exported.");
    await settle(user);
    const [latest] = (await user.json(["sessions"])).sessions;
    const { client, injected } = await user.json(["sessions", "show", latest.id]);
    expect(client).toBe(second);
    expect(injected.find(({ event }) => event === "UserPromptSubmit").entries[0].text).toBe(DECISION);

    expect(said(user)).toHaveLength(6);
    expect(await holders(user, "moorline-memory")).toEqual([]);
    expect(user.git(["status", "--porcelain", "--ignored"])).toBe("");
    expect((await user.run(["doctor"])).stdout).toMatch(/OK +hook faults/);
  });

  test.each([
    ["claude", "codex"],
    ["codex", "claude"],
  ] as const)("what mended a command in %s reaches the model when it fails in %s", async (first, second) => {
    const user = await installed();
    // Only the exit status says that it failed.
    user.commit({ "ship.sh": "test -f warm || { echo 'the edge cache is cold in this region'; exit 3; }\n" });
    const run = (client: "claude" | "codex", commands: string[]) =>
      client === "claude"
        ? askClaude(
            user,
            "Go.",
            commands.map((command) => ({ tool: "Bash", input: { command } })),
            ["--allowedTools", "Bash"],
          )
        : askCodex(
            user,
            "Go.",
            commands.map((cmd) => ({
              tool: "exec",
              input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
            })),
            [BYPASS_TRUST, "--sandbox", "workspace-write"],
          );
    await run(first, ["sh ship.sh", "touch warm", "sh ship.sh"]);
    await settle(user);

    const { requests } = await run(second, ["sh ship.sh", "rm warm", "sh ship.sh"]);
    const isTold = requests.map((request) => request.includes("It passed after `touch warm`"));
    expect(isTold).toEqual([false, false, false, true]);
    await settle(user);
    expect(await holders(user, "moorline-memory")).toEqual([]);
    expect((await user.run(["doctor"])).stdout).toMatch(/OK +hook faults/);
  });

  test.each(["claude", "codex"] as const)("what %s says under MOORLINE_DISABLE stays out", async (client) => {
    const user = await installed();
    await ASK[client]({ ...user, env: { ...user.env, MOORLINE_DISABLE: "1" } }, DECISION, [{ say: "Understood." }]);
    await ASK[client](user, "Said <private>quite </private>openly.", [{ say: "Heard." }]);
    await user.json(["import", "--from", client]);
    expect(said(user)).toEqual(["script: Said openly.", "assistant: Heard."]);
  });

  test.each(["claude", "codex"] as const)("%s is shown a gotcha on the file that it edits", async (client) => {
    const user = await installed();
    await user.json(["remember", "README.md is published to customers word for word.", "--kind", "gotcha"]);
    const file_path = join(user.cwd, "README.md");
    const patch = "*** Begin Patch\n*** Update File: README.md\n@@\n-# Billing\n+# Invoices\n*** End Patch";
    const { requests } =
      client === "claude"
        ? await askClaude(
            user,
            "ok",
            [
              { tool: "Read", input: { file_path } },
              { tool: "Write", input: { file_path, content: "# Invoices\n" } },
            ],
            ["--allowedTools", "Write"],
          )
        : await askCodex(
            user,
            "ok",
            [{ tool: "exec", input: `text(await tools.apply_patch(${JSON.stringify(patch)}))` }],
            [BYPASS_TRUST, "--sandbox", "workspace-write"],
          );
    expect(requests[0]).not.toContain("word for word");
    expect(requests.at(-1)).toContain("word for word");
    await settle(user);
    expect((await user.json(["list", "--kind", "diary"])).entries[0].text).toContain("Files changed: README.md");
  });

  test("Claude Code gets its own ledger after compaction, and can pause its own conversation", async () => {
    const user = await installed();
    const id = crypto.randomUUID();
    const resume = ["--resume", id];
    await askClaude(user, "Port the parser to Rust.", [{ say: "The lexer is ported." }], ["--session-id", id]);
    await settle(user);
    await askClaude(user, "/compact", [{ say: "<summary>Some porting.</summary>" }], resume);
    const pause = { tool: "Bash", input: { command: `${EXECUTABLE} pause --session current` } };
    const { requests } = await askClaude(user, "Pause memory.", [pause], [...resume, "--allowedTools", "Bash"]);
    expect(requests[0]).toMatch(/This conversation so far:.*Last state: The lexer is ported/);
    await settle(user);
    expect((await user.json(["sessions"])).sessions).toMatchObject([{ id, state: "paused", messages: 2 }]);
  });
});
