import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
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
    // Codex reads these flags only after its subcommand.
    const wrapper = `if [ "$1" = exec ]; then shift; exec "$0" exec ${CODEX_FLAGS.map((flag) => `'${flag}'`).join(" ")} --dangerously-bypass-hook-trust "$@"; fi; exec "$0" "$@"`;
    const command = client === "claude" ? [executableOf(client)] : ["sh", "-c", wrapper, executableOf(client)];
    await user.run(["llm", "add", client, "--", ...command]);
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
