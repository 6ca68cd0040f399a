import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { claudeTurn } from "../support/mock-model.ts";
import {
  askClaude,
  askCodex,
  CODEX_FLAGS,
  executableOf,
  noRealClients,
  runBesideMock,
} from "../support/real-clients.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { remember } from "./servers.ts";

async function declare(user, client: "claude" | "codex") {
  // Codex reads these flags only after its subcommand.
  const wrapper = `if [ "$1" = exec ]; then shift; exec "$0" exec ${CODEX_FLAGS.map((flag) => `'${flag}'`).join(" ")} --dangerously-bypass-hook-trust "$@"; fi; exec "$0" "$@"`;
  const command = client === "claude" ? [executableOf(client)] : ["sh", "-c", wrapper, executableOf(client)];
  await user.run(["llm", "add", client, "--", ...command]);
}

/** Asks through a client whose model plays `turns`. Each reply of the mock costs 55 tokens. */
async function askThrough(client: "claude" | "codex", turns) {
  const user = await sandbox();
  await remember(user, "We dropped redis because it lost jobs.");
  await declare(user, client);
  await user.json(["llm", "use", client]);
  const { stdout, requests } = await runBesideMock([EXECUTABLE, "ask", "why drop redis?", "--json"], user, turns);
  return { ...JSON.parse(stdout), requests: requests.length, tokens: (await user.json(["report"])).measured.tokens };
}

function codexTurn(text: string, phase: string, ending = "completed", fields = {}) {
  const item = { type: "message", id: "msg_1", role: "assistant", phase, content: [{ type: "output_text", text }] };
  const response = { id: "resp_1", usage: { input_tokens: 50, output_tokens: 5, total_tokens: 55 }, ...fields };
  return {
    events: [
      { type: "response.output_item.done", item },
      { type: `response.${ending}`, response },
    ],
  };
}

describe.skipIf(noRealClients)("a real client whose model does not simply answer", () => {
  const failed = (cause: string) => ({ answer: null, problem: expect.stringContaining(cause) });

  test("Claude Code's refusal is named and counted", async () => {
    const refused = claudeTurn("", { stop_reason: "refusal" });
    expect(await askThrough("claude", [refused, refused])).toMatchObject({ ...failed("refused"), tokens: 110 });
  });

  test("the end of a reply that Claude Code resumed does not pass for the whole", async () => {
    const turns = [claudeTurn("It is not true that", { stop_reason: "max_tokens" }), { say: "redis was slow." }];
    expect(await askThrough("claude", turns)).toMatchObject({ ...failed("interrupted"), tokens: 110 });
  });

  test("Claude Code retries no more than we would, so the cause arrives before the time limit", async () => {
    const turns = Array(20).fill({ status: 429, error: { type: "rate_limit_error", message: "Spending limit" } });
    expect(await askThrough("claude", turns)).toMatchObject({ ...failed("Spending limit"), requests: 3, tokens: 0 });
  });

  test("Codex's commentary is no answer", async () => {
    const turns = Array(3).fill(codexTurn("Let me see.", "commentary"));
    expect(await askThrough("codex", turns)).toMatchObject(failed("empty reply"));
  });

  test("Codex's cut-off reply is counted, though it states no tokens", async () => {
    const turn = codexTurn("It", "final_answer", "incomplete", { incomplete_details: { reason: "max_output_tokens" } });
    const result = await askThrough("codex", [turn]);
    expect(result).toMatchObject(failed("stopped before the end"));
    expect(result.tokens).toBeGreaterThan(0);
  });
});

describe.skipIf(noRealClients)("a real client as the provider", () => {
  test.each(["claude", "codex"] as const)("%s has no tools, fires no hook and leaves no transcript", async (client) => {
    const user = await sandbox();
    user.commit({ "CLAUDE.md": "RULE_OF_THE_REPOSITORY", "AGENTS.md": "RULE_OF_THE_REPOSITORY" });
    await user.json(["setup", "--client", client, "--yes", "--no-model"]);
    writeFiles(user.root, { "private.txt": "WORDS_OF_A_FILE" });
    const id = await remember(
      user,
      `We dropped redis because it lost jobs, see @${user.root}/private.txt for more.`,
      "--pin",
    );
    await declare(user, client);
    await user.json(["llm", "use", client, "--effort", "high"]);

    const turns = [{ say: `It lost jobs [${id}].` }];
    const { stdout, requests } = await runBesideMock(
      [EXECUTABLE, "ask", "why did we drop redis?", "--json"],
      user,
      turns,
    );
    expect(JSON.parse(stdout)).toMatchObject({ outcome: "answered", answer: turns[0].say });
    expect(requests).toHaveLength(1);
    const [request] = requests;
    expect(JSON.parse(request).tools ?? []).toEqual([]);
    expect(request).toContain('"effort":"high"');
    expect(request.match(/because it lost jobs/g)).toHaveLength(1);
    expect(request).not.toMatch(/RULE_OF_THE_REPOSITORY|WORDS_OF_A_FILE|additional_tools|mcp__/);

    await user.json(["status", "--wait"]);
    expect(user.sql("SELECT count(*) FROM conversations")).toEqual([[0]]);
    const folder = join(user.userHome, client === "claude" ? ".claude/projects" : ".codex/sessions");
    const files = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
    expect(files.filter((name) => String(name).endsWith(".jsonl"))).toEqual([]);
    expect((await user.json(["report"])).models).toMatchObject([{ client: "moorline answer", tokens: 55 }]);
    const listed = await runBesideMock([EXECUTABLE, "llm", "models", client], user);
    expect(listed.stdout).toContain(client === "claude" ? "haiku" : "gpt-5.5");

    // Started in the ordinary way, the same client does fire the hooks.
    await (client === "claude"
      ? askClaude(user, "Hello")
      : askCodex(user, "Hello", [], ["--dangerously-bypass-hook-trust"]));
    await user.json(["status", "--wait"]);
    expect(user.sql("SELECT count(*) FROM conversations")).toEqual([[1]]);
  });
});
