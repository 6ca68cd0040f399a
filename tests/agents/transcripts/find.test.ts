import { expect, test } from "bun:test";
import { rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { findTranscripts, locateTranscript, transcriptKey } from "../../../src/agents/history.ts";
import { tempFolder, writeFiles } from "../../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../../support/transcripts.ts";

test("Claude Code's history, subagents included, newest first", () => {
  const HOME = tempFolder();
  const main = new ClaudeTranscript().user("a");
  const older = main.save(HOME);
  const newer = new ClaudeTranscript({ parentId: main.id }).user("b").save(HOME);
  utimesSync(older, 1000, 1000);
  writeFiles(HOME, { ".claude/projects/p/s/tool-results/out.jsonl": "", ".claude/history.jsonl": "" });
  expect(findTranscripts("claude", { HOME }).map((file) => file.path)).toEqual([newer, older]);
  expect(findTranscripts("claude", { HOME: tempFolder(), CLAUDE_CONFIG_DIR: join(HOME, ".claude") })).toHaveLength(2);
});

test("a Codex file is found under the same key once it is archived and compressed", () => {
  const home = tempFolder();
  const path = new CodexTranscript().save(home);
  const env = { HOME: tempFolder(), CODEX_HOME: join(home, ".codex") };
  const key = transcriptKey("codex", path);
  expect(findTranscripts("codex", env)).toMatchObject([{ path, key }]);

  rmSync(path);
  expect(locateTranscript("codex", path)).toBeUndefined();
  const moved = `.codex/archived_sessions/${basename(path)}.zst`;
  writeFiles(home, { [moved]: "" });
  expect(findTranscripts("codex", env)).toMatchObject([{ path: join(home, moved), key }]);
  expect(locateTranscript("codex", path)).toBe(join(home, moved));
});

test("a client that was never used has no history", () => {
  expect(findTranscripts("codex", { HOME: tempFolder(), CODEX_HOME: "" })).toEqual([]);
});
