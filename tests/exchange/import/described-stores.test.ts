import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { database, entries, facts, importChecked, links } from "./support.ts";

// These stores are made up after each program's published schema, and put in its usual place.

const created_at = "2026-03-01 09:30:00";
const CREATED = "2026-03-01T09:30:00Z";

test("ironmem", async () => {
  const box = await sandbox();
  const drawer = (id: string, rest = {}) => ({
    id,
    content: id,
    wing: "project",
    room: "db",
    filed_at: created_at,
    ...rest,
  });
  database(join(box.userHome, ".ironrace-memory/memory.sqlite3"), {
    drawers: [
      ...[drawer("old", { superseded_by: "new" }), drawer("new", { source_file: "logical:engine" })],
      ...[
        drawer("made up", { source_file: "pref:1" }),
        drawer("day", { wing: "diary", room: "diary" }),
        drawer("layout"),
      ],
    ],
    code_maps: [{ repo: box.cwd, area: "auth", drawer_id: "layout", head_sha: "abc1234" }],
    entities: [
      { id: "a", name: "Ada", entity_type: "person" },
      { id: "b", name: "billing" },
    ],
    triples: [{ subject: "a", predicate: "owns", object: "b", valid_from: "2025-06-01", confidence: 0.5 }],
  });
  await importChecked(box, ["--from", "ironmem"], "ironmem");
  expect(entries(box)).toMatchObject([
    { text: "old", state: "superseded", superseded_by: entries(box)[1].id, created_at: CREATED },
    { text: "new", key: "engine", project: "project", topic: "db" },
    { kind: "diary", project: null },
    { kind: "map", key: "map:auth", git_commit: "abc1234", project: "project" },
  ]);
  expect(facts(box)).toMatchObject([{ says: "Ada owns billing", subject_type: "person", confidence: 0.5 }]);
});

test("claude-mem", async () => {
  const box = await sandbox();
  const row = { memory_session_id: "m", project: "api-worktree", merged_into_project: "api", created_at };
  database(join(box.userHome, ".claude-mem/claude-mem.db"), {
    sdk_sessions: [{ content_session_id: "c", memory_session_id: "m", project: "api", platform_source: "claude" }],
    observations: [
      {
        ...row,
        id: 1,
        type: "decision",
        title: "Queue",
        narrative: "Chose NATS.",
        facts: '["It is small"]',
        concepts: '["infra"]',
        files_modified: '["q.go"]',
      },
      { id: 2, project: "api", text: "An older row", created_at_epoch: 1772357400000 },
      { id: 3, project: "observer-sessions", text: "Itself" },
    ],
    session_summaries: [{ ...row, id: 1, request: "Add a queue", next_steps: "Load test" }],
    user_prompts: [{ id: 1, content_session_id: "c", prompt_text: "add a queue" }],
  });
  await importChecked(box, ["--from", "claude-mem"], "claude-mem");
  expect(entries(box)).toMatchObject([
    {
      kind: "decision",
      text: "Queue\n\nChose NATS.\n\n- It is small\n\nChanged: q.go",
      tags: ["decision", "infra"],
      project: "api",
    },
    { text: "An older row", created_at: CREATED },
    { kind: "diary", text: "Request: Add a queue\n\nNext steps: Load test", session: "c" },
    { kind: "message", speaker: "user", project: "api" },
  ]);
});

test("engram", async () => {
  const box = await sandbox();
  const row = { session_id: "s", project: "other-name", created_at };
  database(join(box.userHome, ".engram/engram.db"), {
    sessions: [{ id: "s", project: "other-name", directory: box.cwd, summary: "Set up auth", started_at: created_at }],
    observations: [
      { ...row, id: 1, type: "decision", title: "Auth", content: "Use sessions", topic_key: "auth/model" },
      { ...row, id: 2, content: "Likes tabs", scope: "personal" },
      { ...row, id: 3, content: "Gone", deleted_at: created_at },
    ],
    user_prompts: [{ ...row, content: "set up auth" }],
  });
  await importChecked(box, ["--from", "engram"], "engram");
  expect(entries(box)).toMatchObject([
    { kind: "decision", text: "Auth\n\nUse sessions", key: "auth/model", project: "project", created_at: CREATED },
    { text: "Likes tabs", project: null },
    { kind: "diary", text: "Set up auth" },
    { kind: "message", text: "set up auth" },
  ]);
});

test("ember-4", async () => {
  const box = await sandbox();
  const edge = (edge_type: string) => ({ source_id: "b", target_id: "a", edge_type, weight: 0.5 });
  database(join(box.userHome, ".ember4/ember4.db"), {
    embers: [
      { ember_id: "a", content: "A", superseded_by_id: "b", is_stale: 1, created_at },
      { ember_id: "b", content: "B", importance: "decision", tags: '["x"]' },
      { ember_id: "c", content: "C", is_stale: 1 },
    ],
    archive: [{ chunk_id: "d", summary: "Summary", content: "D", project: "api" }],
    edges: ["elaborates", "knn_nomic_v15", "tag_cohort", "shadow", "temporal_nomic"].map(edge),
  });
  await importChecked(box, ["--from", "ember-4"], "ember-4");
  expect(entries(box)).toMatchObject([
    { state: "superseded", superseded_by: entries(box)[1].id, created_at: CREATED },
    { kind: "decision", tags: ["x", "decision"] },
    { state: "archived" },
    { kind: "page", text: "Summary\n\nD", project: "api" },
  ]);
  expect(links(box)).toEqual([{ first: "B", type: "derived_from", second: "A", reason: "elaborates" }]);
});

test("irag", async () => {
  const box = await sandbox();
  const version = (number: number) => ({
    revision_id: number,
    page_id: 1,
    version_number: number,
    body_markdown: `# Auth\nv${number}`,
    created_at,
  });
  database(join(box.cwd, ".irag/memory.db"), {
    pages: [
      { page_id: 1, title: "Auth", subject_id: "src/auth", current_revision_id: 2, pinned: 1 },
      { page_id: 2, title: "Unwritten" },
    ],
    revisions: [version(1), version(2)],
    contradictions: [{ page_id: 1, resolved_at: null }],
    sessions: [{ session_id: 1, agent: "codex", summary: "Moved auth" }],
  });
  await importChecked(box, ["--from", "irag"], "irag");
  expect(entries(box)).toMatchObject([
    { kind: "page", text: "# Auth\nv2", project: "project", tags: ["contradicted"], pinned: 0, importance: 5 },
    { kind: "diary", author: "codex" },
  ]);
  expect(box.sql("SELECT content ->> 'text' FROM revisions WHERE entry = 1")).toEqual([["# Auth\nv1"], ["# Auth\nv2"]]);
});

test("Wiolett", async () => {
  const box = await sandbox();
  const memory = (id: string, rest = {}) =>
    `---\n${JSON.stringify({ id, layer: "deep", created_at: 1772357400000, ...rest }, null, "\t")}\n---\n${id}`;
  const edge = (relation: string, source: string) => ({ from_id: "new", to_id: "old", relation, source });
  writeFiles(join(box.cwd, ".memory"), {
    "memories/1_old.md": memory("old"),
    "memories/2_new.md": memory("new", { tags: ["db"], importance: 0.75 }),
    "index/pointer.md": memory("pointer", { ref: "new" }),
    "graph/2_new.edges.json": JSON.stringify({ edges: [edge("supersedes", "auto"), edge("uses_service", "manual")] }),
  });
  await importChecked(box, ["--from", "wiolett"], "wiolett");
  expect(entries(box)).toMatchObject([
    { text: "old", state: "superseded", superseded_by: entries(box)[1].id, created_at: CREATED },
    { text: "new", tags: ["db"], importance: 4, project: "project" },
  ]);
  expect(links(box)).toMatchObject([{ first: "new", type: "depends_on", second: "old" }]);
});

test("Claude Code's memory", async () => {
  const box = await sandbox();
  const slug = box.cwd.replace(/[^a-zA-Z0-9]/g, "-");
  writeFiles(join(box.userHome, ".claude/projects"), {
    "-gone-my-app/a.jsonl": '{"cwd":"/gone/my-app"}\n',
    "-gone-my-app/memory/MEMORY.md": "# Notes\nTests need Docker.",
    [`${slug}/memory/MEMORY.md`]: "# Index\n- [Style](style.md) — how to answer\n",
    [`${slug}/memory/style.md`]:
      "---\nname: style\ndescription: Short answers\nmetadata:\n  type: feedback\n---\nSkip the recap.",
  });
  await importChecked(box, ["--from", "claude-memory"], "claude-memory");
  expect(entries(box).sort((a, b) => a.project.localeCompare(b.project))).toMatchObject([
    { text: "# Notes\nTests need Docker.", project: "my-app" },
    { kind: "preference", text: "Short answers\n\nSkip the recap.", topic: "style", project: "project" },
  ]);
});

test("Codex's memories", async () => {
  const box = await sandbox();
  const header = `updated_at: 2026-03-01T09:30:00+00:00\ncwd: ${box.cwd}\nrollout_path: /x.jsonl\n\n`;
  writeFiles(join(box.userHome, ".codex/memories"), {
    "MEMORY.md": `# Task Group: Builds\napplies_to: cwd=${box.cwd}; reuse_rule=any\n\n# Task Group: Mail\nBe brief.`,
    "memory_summary.md": "v1\n\nWorks in Go.",
    "raw_memories.md": `# Raw Memories\n\nMerged stage-1 raw memories (latest first):\n\n## Thread \`1\`\n${header}Use make.\n`,
    "rollout_summaries/1.md": `thread_id: 1\n${header}Fixed the build.`,
  });
  await importChecked(box, ["--from", "codex-memory"], "codex-memory");
  expect(entries(box)).toMatchObject([
    { text: expect.stringContaining("Builds"), project: "project" },
    { text: "# Task Group: Mail\nBe brief.", project: null },
    { text: "Works in Go.", project: null },
    { kind: "note", text: "Use make.", project: "project", created_at: CREATED },
    { kind: "diary", text: "Fixed the build." },
  ]);
});
