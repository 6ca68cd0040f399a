import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../src/base/time.ts";
import { holders, PATIENT, said } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript, CodexTranscript, LegacyCodexTranscript } from "../support/transcripts.ts";

const newUser = () => sandbox({ env: PATIENT });

function earlier(user: Sandbox, days: number, text: string, cwd = user.cwd) {
  const built = new ClaudeTranscript({ cwd, startedAt: Date.now() - days * DAY_MS }).user(text);
  return { id: built.id, path: built.save(user.userHome) };
}

test("old, current and compressed rollouts are searchable at once, and one bad file costs no other", async () => {
  const user = await newUser();
  const { cwd, userHome } = user;
  new LegacyCodexTranscript({ cwd }).user("An aardvark from an old version.").save(userHome);
  const packed = new CodexTranscript({ cwd }).user("An aardvark that was compressed.");
  const path = packed.save(userHome);
  writeFileSync(`${path}.zst`, Bun.zstdCompressSync(packed.text()));
  rmSync(path);
  writeFiles(userHome, { ".codex/archived_sessions/rollout-broken.jsonl.zst": "not zstd" });

  await user.run(["import", "--from", "codex", "--dry-run"]);
  expect(said(user)).toEqual([]);
  const run = await user.run(["import", "--from", "codex"]);
  expect(run.stdout + run.stderr).toContain("rollout-broken.jsonl.zst cannot be read");
  expect(await user.found("aardvark", ["--kind", "message"])).toHaveLength(2);
  await user.run(["import", "--from", "codex"]);
  expect(said(user)).toHaveLength(2);
});

test("--since goes by what a transcript says, not by its file's time", async () => {
  const user = await newUser();
  earlier(user, 40, "Long ago.");
  earlier(user, 2, "This week.");
  await user.json(["import", "--from", "claude", "--since", "7d"]);
  expect(said(user)).toEqual(["user: This week."]);
});

test("a folder that is gone joins its repository, but never a project that only shares its name", async () => {
  const user = await newUser();
  user.commit({ "a.txt": "a" });
  await user.json(["remember", "A note."]);
  earlier(user, 1, "An aardvark in a removed worktree.", join(user.cwd, ".claude/worktrees/fix"));
  earlier(user, 1, "An aardvark on another machine.", "/elsewhere/project");
  earlier(user, 1, "Again on that machine.", "/elsewhere/project");
  await user.json(["import", "--from", "claude"]);
  expect(await user.found("aardvark", ["--kind", "message"])).toEqual(["An aardvark in a removed worktree."]);
  expect((await user.json(["project", "list"])).projects.map(({ name }) => name)).toEqual(["project", "project-2"]);
});

test("setup offers the backfill, and --yes does not take it", async () => {
  const user = await newUser();
  earlier(user, 1, "Said before setup.");
  const { stderr } = await user.run(["setup", "--client", "claude", "--no-model", "--yes"]);
  expect(stderr).toMatch(/1 earlier transcript here \(\d KB\)\.\n.* `moorline import --from claude`/);
  expect(said(user)).toEqual([]);
});

test("retention by age drops messages and copies, and keeps notes, pins, imports and ledgers", async () => {
  const user = await newUser();
  const { id, path } = earlier(user, 100, "The goal of long ago.");
  earlier(user, 200, "A pinned remark.");
  earlier(user, 1, "Yesterday's words.");
  await user.json(["import", "--from", "claude"]);
  await user.json(["pin", String(user.sql("SELECT id FROM entries WHERE text = 'A pinned remark.'"))]);
  await user.importLines([
    { text: "An old note.", created_at: "2001-01-01" },
    { text: "An imported chat.", session: "chat", speaker: "user", created_at: "2001-01-01" },
  ]);
  writeFiles(user.home, { "config.toml": "retention_days = 30" });
  await user.json(["drain"]);

  const left = ["user: A pinned remark.", "user: An imported chat.", "user: Yesterday's words."];
  expect(said(user).sort()).toEqual(left);
  expect(await user.found("old note", ["--in", "notes"])).toEqual(["An old note."]);
  expect(await holders(user, "long ago")).not.toContain("the archive");
  expect((await user.json(["sessions", "show", id])).ledger.text).toContain("long ago");

  rmSync(join(user.home, "config.toml"));
  writeFileSync(path, `\n${await Bun.file(path).text()}`);
  await user.json(["import", "--from", "claude"]);
  expect(said(user).sort()).toEqual(left);
});

test("the size cap drops the oldest conversations first", async () => {
  const user = await newUser();
  for (const days of [3, 1, 2]) earlier(user, days, `day${days} ${"word ".repeat(80_000 / 5)}`);
  await user.json(["import", "--from", "claude"], { env: { MOORLINE_RETENTION_MB: "0.2" } });
  expect(
    said(user)
      .map((text) => text.slice(6, 10))
      .sort(),
  ).toEqual(["day1", "day2"]);
});
