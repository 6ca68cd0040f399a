// Each terminal agent, for real, between two conversations of Claude Code. One run of each tests all that it can do,
// since starting one takes seconds.
import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../src/agents/registry.ts";
import { holders, PATIENT, said, settle } from "../hooks/agent.ts";
import type { Turn } from "../support/mock-model.ts";
import { askClaude, noRealClients, runBesideMock } from "../support/real-clients.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { installAllClients, programOf, REAL_CLIENTS, wantsAllClients } from "./real-clients.ts";
import { type RealClient, sampleOf } from "./sample.ts";

const PINNED = "Releases are cut by the Ravenna team.";
const AT_EDIT = "`src/billing.ts` is mirrored by the Okapi ledger, so change both.";
const CAUSE = "The root cause of the doubled invoices is that the Marlowe webhook retries after a timeout.";
const FIX = "touch quokka.pem";
const PROMPT = "Why were the invoices doubled by the webhook? Mend it.";
const DECISION = "We decided to keep refunds in the Tamarind queue, because its delivery is ordered.";
const SAVED = "Receipts are signed with the Juniper key.";
const TASK = "Count the lines of the billing module.";
const ANSWER = "There is one line.";
const [RULES_LINE] = /^\w[\w ]{20,}/m.exec(await Bun.file(join(import.meta.dir, "../../assets/rules.md")).text());
/** Nothing in their transcripts shows that a run had no terminal. */
const UNMARKED = ["qwen", "copilot"];
const FILES = {
  "src/billing.ts": "export const attempts = 3;\n",
  // Qwen Code may lose the output of a command that exits at once.
  "check.sh":
    'test -f quokka.pem && exit\necho "error: signing certificate for sandbox gateway not found" >&2\nsleep 0.3\nexit 2\n',
};

async function userOf(client: RealClient) {
  const user = await sandbox({ env: { ...PATIENT, ...client.env } });
  const files = Object.entries(client.files ?? {}).map(([path, value]) => [path, JSON.stringify(value, null, 2)]);
  writeFiles(user.userHome, Object.fromEntries(files));
  user.commit(FILES);
  return user;
}

async function ask(client: RealClient, user: Sandbox, turns: Turn[]) {
  const { requests } = await runBesideMock([...programOf(client), ...client.headless(PROMPT)], user, turns);
  await settle(user);
  return requests;
}

const occurrences = (text: string, part: string) => text.split(part).length - 1;

describe.skipIf(noRealClients || !wantsAllClients)("with MOORLINE_TEST_ALL_CLIENTS", () => {
  beforeAll(installAllClients);

  test.each(REAL_CLIENTS.map((client) => [client.name, client.version, client] as const))(
    "%s %s knows what Claude Code found, and Claude Code what it decided",
    async (name, _version, client) => {
      const user = await userOf(client);
      await user.json(["setup", "--client", `claude,${name}`, "--no-model", "--no-builtin-memory", "--yes"]);
      await user.json(["remember", PINNED, "--pin"]);
      await user.json(["remember", AT_EDIT, "--kind", "gotcha"]);
      const bash = (command: string) => ({ tool: "Bash", input: { command } });
      const mending = [bash("sh check.sh"), bash(FIX), bash("sh check.sh"), { say: CAUSE }];
      await askClaude(user, "The webhook doubles our invoices. Why?", mending, ["--allowedTools", "Bash"]);
      await settle(user);
      user.git(["clean", "-fq"]);
      await user.json(["write-rules"]);

      const edit = client.edit(join(user.cwd, "src/billing.ts"));
      const requests = await ask(client, user, [
        client.command("sh check.sh"),
        ...edit,
        { tool: client.toolName("remember"), input: { text: SAVED } },
        ...(client.delegate ? [client.delegate(TASK), client.report?.(ANSWER) ?? { say: ANSWER }] : []),
        { say: DECISION },
      ]);
      const firstWith = (text: string) => requests.findIndex((request) => request.includes(text));
      expect({
        brief: firstWith("Ravenna"),
        skill: requests.findIndex((request) => /When and how to use Moorline|Available skills: moorline/.test(request)),
        rules: firstWith(RULES_LINE),
        prompt: firstWith("From earlier conversations"),
        cause: firstWith("Marlowe"),
        fix: firstWith("This error was seen before"),
        edit: firstWith("Okapi"),
      }).toEqual({ brief: 0, skill: 0, rules: 0, prompt: 0, cause: 0, fix: 1, edit: 1 + edit.length });
      expect(requests[1]).toContain(FIX);
      expect(occurrences(requests.at(-1), "Ravenna")).toBe(1);

      const { author } = AGENTS.find((agent) => agent.name === name).server;
      expect(user.sql(`SELECT author FROM entries WHERE text = '${SAVED}'`)).toEqual([[author]]);
      const spoken = user.sql(
        `SELECT speaker, text FROM entries WHERE kind = 'message' AND author = '${name}' ORDER BY seq`,
      );
      const voice = UNMARKED.includes(name) ? "user" : "script";
      expect(spoken.filter(([speaker]) => /user|script/.test(speaker))).toEqual([[voice, PROMPT]]);
      expect(spoken).toContainEqual(["assistant", DECISION]);
      expect(spoken).toContainEqual([
        "tools",
        expect.stringMatching(/^ran sh check.sh \(failed: error: signing.*\)\n(.*\n)?edited src\/billing.ts$/),
      ]);
      if (client.delegate) {
        expect(spoken.map(([, text]) => text)).toContain(ANSWER);
        expect(user.sql("SELECT count(*) FROM conversations WHERE parent IS NOT NULL")).toEqual([[1]]);
        if ((await sampleOf(name)).hooks.payload("subagent-start", {})) expect(requests.at(-2)).toContain("Ravenna");
      }
      expect(user.sql(`SELECT count(*) FROM conversations WHERE client = '${name}' AND parent IS NULL`)).toEqual([[1]]);
      expect(said(user).join("\n")).not.toMatch(/Ravenna|Okapi|moorline-memory/);
      expect(await holders(user, "moorline-memory")).toEqual([]);
      const tokens = user.sql(`SELECT input, cache_read, output FROM responses WHERE client = '${name}'`);
      expect(tokens).toEqual(requests.map(() => [30, 20, 5]));
      expect(await user.json(["import", "--from", name])).toMatchObject({ messages: 0, failed: 0, unknown_format: [] });
      expect((await user.run(["doctor"])).stdout).not.toMatch(/FAIL|WARN.*hook/);

      const { requests: later } = await askClaude(user, "Which queue do we keep refunds in?");
      expect(later[0]).toContain("Tamarind");
    },
  );

  describe("Copilot CLI, which runs a project's hooks for Claude Code", () => {
    const copilot = REAL_CLIENTS.find(({ name }) => name === "copilot");

    async function trusting(clients: string) {
      const user = await userOf(copilot);
      user.env.COPILOT_ALLOW_ALL = "true";
      await user.json(["setup", "--client", clients, "--hooks", "project", "--no-model", "--yes"]);
      await user.json(["remember", PINNED, "--pin"]);
      return user;
    }

    test.each(["claude", "claude,copilot"])(
      "is briefed and recorded once, as itself, after setup of %s",
      async (clients) => {
        const user = await trusting(clients);
        const [request] = await ask(copilot, user, [{ say: DECISION }]);
        expect(occurrences(request, "Ravenna")).toBe(1);
        expect(user.sql("SELECT client FROM conversations")).toEqual([["copilot"]]);
        expect(said(user)).toEqual([`user: ${PROMPT}`, `assistant: ${DECISION}`]);
      },
    );

    test("still edits once the executable is gone", async () => {
      const user = await trusting("claude,copilot");
      for (const path of [".claude/settings.local.json", ".github/hooks/moorline.json"]) {
        writeFiles(user.cwd, {
          [path]: readFileSync(join(user.cwd, path), "utf8").replaceAll("/moorline hook", "/gone hook"),
        });
      }
      const file = join(user.cwd, "src/billing.ts");
      await ask(copilot, user, copilot.edit(file));
      expect(readFileSync(file, "utf8")).toContain("5");
    });
  });
});
