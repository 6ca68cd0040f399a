import { expect, test } from "bun:test";
import { testModels } from "../support/models.ts";
import {
  askClaude,
  askCodex,
  claudeCalls,
  codexCalls,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
} from "../support/real-clients.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

/** The mock model charges this for every request. */
const TOKENS = 55;

test.skipIf(noRealClients)(
  "the report equals what the real clients asked of the model, with resumes, forks and a pause",
  async () => {
    const user = await sandbox();
    writeFiles(user.userHome, { ".claude/settings.json": "{}", ".codex/config.toml": "" });
    user.commit({ "README.md": "# Billing\n" });
    expect(await user.run(["setup", "--yes", "--model-from", await testModels()])).toMatchObject({ code: 0 });
    const codexFlags = ["--dangerously-bypass-hook-trust", "-c", "mcp_servers.moorline.required=true"];
    const search = { query: "invoices" };

    await user.json(["task", "refunds"]);
    const claude = [
      await askClaude(user, "Look it up.", [claudeCalls("search", search)]),
      await askClaude(user, "Go on.", [], ["--continue"]),
      await askClaude(user, "Try another way.", [], ["--continue", "--fork-session"]),
    ].flatMap(({ requests }) => requests).length;
    const codex = (await askCodex(user, "Look it up.", [codexCalls("search", search)], codexFlags)).requests.length;
    await user.json(["task", "exports"]);
    await user.json(["pause"]);
    const paused = (await askCodex(user, "Export it.", [], codexFlags)).requests.length;

    const { tasks, models, estimated } = await user.json(["report"]);
    expect(tasks).toMatchObject([
      { task: "exports", memory: "paused", tokens: paused * TOKENS },
      { task: "refunds", memory: "on", tokens: (claude + codex) * TOKENS },
    ]);
    expect(models.find(({ client }) => client === "claude").responses).toBe(claude);
    expect(estimated.calls.find(({ name }) => name === "search").calls).toBe(2);
    const theirs =
      "SELECT count(*) FROM calls JOIN conversations ON conversation = conversations.id WHERE door = 'tool'";
    expect(user.sql(theirs)).toEqual([[2]]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);
