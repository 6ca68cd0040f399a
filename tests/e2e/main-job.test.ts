import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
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
import { tempFolder, writeFiles } from "../support/temp.ts";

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
    // Codex otherwise waits only a second for its servers, which a busy test machine can miss.
    const patient = ["-c", "mcp_servers.moorline.required=true"];
    const { requests } = await askCodex(user, "Look it up.", [codexCalls("search", { query: QUESTION })], patient);
    expect(requests[0]).not.toContain(NOTE);
    expect(requests[1]).toContain(NOTE);
    expect(requests[1]).not.toContain(UNRELATED);
    expect(readdirSync(user.cwd)).toEqual([".git"]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);
