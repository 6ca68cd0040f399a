import { expect, test } from "bun:test";
import { said } from "../hooks/agent.ts";
import {
  askClaude,
  askCodex,
  executableOf,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
  runBesideMock,
} from "../support/real-clients.ts";
import { sandbox } from "../support/sandbox.ts";

test.skipIf(noRealClients)(
  "`claude -p` and `codex exec` are recorded as scripts",
  async () => {
    const user = await sandbox();
    await askClaude(user, "Lint the invoices.");
    await askCodex(user, "Lint the refunds.");
    for (const client of ["claude", "codex"]) await user.json(["import", "--from", client]);
    expect(said(user).filter((line) => line.includes("Lint"))).toEqual([
      "script: Lint the invoices.",
      "script: Lint the refunds.",
    ]);
    expect(user.sql("SELECT is_scripted FROM conversations").flat()).toEqual([1, 1]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);

test.skipIf(noRealClients)(
  "what is sent through a host app while Claude Code runs a command is the person's, once",
  async () => {
    const user = await sandbox();
    const send = (content: string) => `echo '${JSON.stringify({ type: "user", message: { role: "user", content } })}'`;
    const until = (file: string) => `while [ ! -e ${file} ]; do sleep 0.1; done`;
    const typing = `${send("Fix the tax.")}; ${until("running")}; ${send("Never amend.")}; sleep 2; touch sent`;
    const flags = "-p --input-format stream-json --output-format stream-json --verbose --allowedTools Bash";
    await runBesideMock(
      ["sh", "-c", `(${typing}) | "$0" ${flags}`, executableOf("claude")],
      { cwd: user.cwd, env: { ...user.env, CLAUDE_CODE_ENTRYPOINT: "sdk-ts" } },
      [{ tool: "Bash", input: { command: `touch running; ${until("sent")}` } }],
    );
    await user.json(["import", "--from", "claude"]);
    expect(user.sql("SELECT text, tags FROM entries WHERE speaker = 'user' ORDER BY seq")).toEqual([
      ["Fix the tax.", "[]"],
      ["Never amend.", '["mid-turn"]'],
    ]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);
