import { expect, test } from "bun:test";
import { join } from "node:path";
import { said } from "../../hooks/agent.ts";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../../support/transcripts.ts";

const WORDS = Array.from({ length: 36_000 }, (_, index) => `word${index}`);
const LONG = WORDS.join(" ");

const wordsStored = (user: Sandbox) => said(user).flatMap((text) => text.match(/word\d+/g) ?? []);

const CLAUDE = new ClaudeTranscript().user(LONG);
const CODEX = new CodexTranscript().user(LONG);

const IMPORTERS: Record<string, (user: Sandbox) => Promise<unknown>> = {
  "JSON Lines": (user) => user.importLines([{ text: LONG, session: "s", speaker: "user" }]),
  "a chat export"(user) {
    const chat = { uuid: "c", name: "Long", chat_messages: [{ uuid: "m", sender: "human", text: LONG }] };
    writeFiles(user.root, { "conversations.json": JSON.stringify([chat]) });
    return user.json(["import", join(user.root, "conversations.json")]);
  },
  "Claude Code"(user) {
    CLAUDE.save(user.userHome);
    return user.json(["import", "--from", "claude"]);
  },
  Codex(user) {
    CODEX.save(user.userHome);
    return user.json(["import", "--from", "codex"]);
  },
};

test.each(Object.entries(IMPORTERS))("%s keeps a 349 KB message, also through an export", async (_name, bring) => {
  const user = await sandbox();
  await bring(user);
  await bring(user);
  expect(wordsStored(user)).toEqual(WORDS);
  expect((await user.found("word35999", ["--all-projects", "--in", "sessions"]))[0]).toContain("word35999");

  const other = await sandbox();
  const { stdout } = await user.run(["export", "--all"]);
  await other.json(["import", "-"], { stdin: stdout });
  expect(wordsStored(other)).toEqual(WORDS);
});

test("parts that read the same are all kept", async () => {
  const user = await sandbox();
  await user.importLines([
    { text: "word1\n".repeat(70_000), session: "s", speaker: "user", source: "a", created_at: "2026-01-01" },
  ]);
  expect(wordsStored(user)).toHaveLength(70_000);
});
