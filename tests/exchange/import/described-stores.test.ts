import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { EMBER, IRAG, IRONMEM } from "./schemas.ts";
import { change, database, entries, facts, importChecked, links } from "./support.ts";

// These stores are made up with the tables, columns and values in each program's source.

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
  database(
    join(box.userHome, ".ironrace-memory/memory.sqlite3"),
    {
      drawers: [
        ...[drawer("old", { superseded_by: "new" }), drawer("new", { source_file: "logical:engine" })],
        ...[
          drawer("made up", { source_file: "pref:1" }),
          drawer("day", { wing: "diary", room: "diary" }),
          drawer("layout"),
          drawer("Your turn", { wing: "ironrace-memory", room: "collab-messages" }),
        ],
      ],
      code_maps: [{ repo: box.cwd, area: "auth", drawer_id: "layout", head_sha: "abc1234" }],
      entities: [
        { id: "a", name: "Ada", entity_type: "person" },
        { id: "b", name: "billing" },
      ],
      triples: [{ subject: "a", predicate: "owns", object: "b", valid_from: "2025-06-01", confidence: 0.5 }],
    },
    IRONMEM,
  );
  await importChecked(box, ["--from", "ironmem"], "ironmem");
  expect(entries(box)).toMatchObject([
    { text: "old", state: "superseded", superseded_by: entries(box)[1].id, created_at: CREATED },
    { text: "new", key: "engine", project: "project", topic: "db" },
    { kind: "diary", project: null },
    { kind: "map", key: "map:auth", git_commit: "abc1234", project: "project" },
  ]);
  expect(facts(box)).toMatchObject([{ says: "Ada owns billing", subject_type: "person", confidence: 0.5 }]);
});

test("ironmem: a moved store, whose hooks mined files, logged their runs and kept reviews", async () => {
  const box = await sandbox();
  const log = `Hook stop ran for harness codex. session_id=1 cwd=${box.cwd} transcript_path=/t/1.jsonl stored_review=reviews/pr-7`;
  const drawer = (content: string, wing: string, room: string, source_file = "", added_by = "hook") => ({
    ...{ id: content, content, wing, room, source_file, added_by, filed_at: created_at },
  });
  const IRONMEM_DB_PATH = database(
    join(box.root, "elsewhere.db"),
    {
      drawers: [
        drawer(log, "diary", "diary"),
        drawer("The lock is never released", "reviews", "pr-7", "/t/1.jsonl"),
        drawer("The port is fixed", "reviews", "buoys", "/t/2.jsonl"),
        drawer("fn main() {}", "project", "src", join(box.cwd, "src/main.rs"), "mine"),
      ],
    },
    IRONMEM,
  );
  await box.json(["import", "--from", "ironmem"], { env: { IRONMEM_DB_PATH } });
  expect(entries(box)).toMatchObject([
    { text: "The lock is never released", project: "project" },
    { text: "The port is fixed", project: "buoys" },
    { kind: "page", project: "project" },
  ]);
});

test("claude-mem: older rows, and a worktree that was merged", async () => {
  const box = await sandbox();
  database(join(box.userHome, ".claude-mem/claude-mem.db"), {
    sdk_sessions: [{ content_session_id: "c", project: "api" }],
    observations: [
      { id: 1, project: "api-worktree", merged_into_project: "api", text: "Merged" },
      { id: 2, project: "api", text: "An older row", created_at_epoch: 1772357400000 },
    ],
    user_prompts: [{ id: 1, content_session_id: "c", prompt_text: "add a queue" }],
  });
  await importChecked(box, ["--from", "claude-mem"], "claude-mem");
  expect(entries(box)).toMatchObject([{ project: "api" }, { created_at: CREATED }, { project: "api" }]);
});

test("ember-4: a correction retires the old text and its copy, and a tag names the project", async () => {
  const box = await sandbox();
  const tags = '["project:api"]';
  database(
    join(box.root, "moved/ember4.db"),
    {
      embers: [
        { ember_id: "a", content: "Port 80", tags, is_stale: 1 },
        { ember_id: "b", content: "Port 81", tags, supersedes_id: "a" },
        { ember_id: "c", name: "Measure...", content: "Measure first", tags: '["project:api", "foundation"]' },
      ],
      archive: [{ chunk_id: "d", content: "Port 80", project: "api", domain: "decayed-embers", status: "active" }],
      edges: [
        { source_id: "a", target_id: "b", edge_type: "supersedes", weight: 1 },
        ...["related", "contradict_candidate"].map((edge_type) => ({
          source_id: "c",
          target_id: "b",
          edge_type,
          weight: 0.96,
        })),
      ],
    },
    EMBER,
  );
  await box.json(["import", "--from", "ember-4"], { env: { EMBER4_DATA_DIR: join(box.root, "moved") } });
  expect(entries(box)).toMatchObject([
    { state: "superseded", superseded_by: entries(box)[1].id },
    { state: "active", project: "api" },
    { text: "Measure first", project: null },
    { kind: "page", state: "archived" },
  ]);
  expect(links(box)).toMatchObject([{ first: "Port 81", type: "supersedes", second: "Port 80" }]);
});

test("ember-4", async () => {
  const box = await sandbox();
  const edge = (edge_type: string) => ({ source_id: "b", target_id: "a", edge_type, weight: 0.5 });
  database(
    join(box.userHome, ".ember4/ember4.db"),
    {
      embers: [
        { ember_id: "a", content: "A", superseded_by_id: "b", is_stale: 1 },
        { ember_id: "b", content: "B", importance: "decision", tags: '["x"]' },
        { ember_id: "c", content: "C", is_stale: 1 },
      ],
      archive: [{ chunk_id: "d", summary: "Summary", content: "D", project: "api" }],
      edges: ["elaborates", "knn_nomic_v15", "tag_cohort", "shadow", "temporal_nomic"].map(edge),
    },
    EMBER,
  );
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
  database(
    join(box.cwd, ".irag/memory.db"),
    {
      pages: [
        { page_id: 1, title: "Auth", subject_id: "src/auth", current_revision_id: 2, pinned: 1 },
        { page_id: 2, title: "Unwritten" },
      ],
      revisions: [version(1), version(2)],
      contradictions: [{ page_id: 1, resolved_at: null }],
      sessions: [{ session_id: 1, agent: "codex", summary: "Moved auth" }],
    },
    IRAG,
  );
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

test("irag: the page of a deleted file is archived, also by a later import", async () => {
  const box = await sandbox();
  const path = database(
    join(box.cwd, ".irag/memory.db"),
    {
      pages: [created_at, null].map((deleted_at, page_id) => ({ page_id, deleted_at })),
      revisions: [0, 1].map((page_id) => ({
        page_id,
        version_number: 1,
        body_markdown: `File ${page_id}`,
        created_at,
      })),
    },
    IRAG,
  );
  await importChecked(box, [path], "irag");
  expect(entries(box)).toMatchObject([{ state: "archived" }, { state: "active" }]);
  await box.json(["import", change(path, "UPDATE pages SET deleted_at = '2026-04-01'")]);
  expect(entries(box)).toMatchObject([{ state: "archived" }, { state: "archived" }]);
});

test.each([
  [".agents/.wiolett/global-memory", {}, ""],
  [".agents/agent-memory", {}, ""],
  ["agents/.wiolett/global-memory", { AGENTS_HOME: "~/agents" }, ""],
  ["notes", { PROJECT_MEMORY_GLOBAL_ROOT: "~/notes" }, ""],
  [".agents/mine", {}, "mcp:\n  agent-memory:\n    storage:\n      memory:\n        global: mine\n"],
])("Wiolett: global memories in %s", async (folder, env, settings) => {
  const box = await sandbox({ env });
  writeFiles(box.userHome, {
    ".agents/.wiolett/config/mcp-config.yml": settings,
    [`${folder}/memories/1.md`]: '---\n{"id": "1", "layer": "deep"}\n---\nBe brief.',
  });
  await box.json(["import", "--from", "wiolett"]);
  expect(entries(box)).toMatchObject([{ text: "Be brief.", project: null }]);
});

test.each([0, 1])("Claude Code's memory in a folder for all projects, beside %d of a project", async (others) => {
  const box = await sandbox();
  writeFiles(box.userHome, {
    ".claude/settings.json": '{"autoMemoryDirectory": "~/memory"}',
    ...(others && { ".claude/projects/-gone-app/memory/a.md": "Tests need Docker." }),
    "memory/MEMORY.md": "- [Style](style.md)\n",
    "memory/style.md": "Skip the recap.",
  });
  await box.json(["import", "--from", "claude-memory"]);
  expect(entries(box).slice(others)).toMatchObject([{ text: "Skip the recap.", project: null }]);
});

test("Codex's memories: version 2, a scope in words, and a folder that is gone from its repository", async () => {
  const box = await sandbox();
  box.commit({ "README.md": "" });
  writeFiles(join(box.userHome, ".codex"), {
    "config.toml": '[memories]\nversion = "v2"\n',
    "memories/memory_summary.md": "v1\n\nOutdated.",
    "memories_v2/memory_summary.md": "v1\n",
    "memories_v2/MEMORY.md": `# Task Group: Builds\napplies_to: cwd=the Go service\n- a.md (cwd=${box.cwd}, thread_id=1)`,
    "memories_v2/rollout_summaries/a.md": `thread_id: 1\ncwd: ${box.cwd}/.worktrees/fix\ngit_branch: fix\n\nFixed it.`,
  });
  await box.json(["import", "--from", "codex-memory"]);
  expect(entries(box)).toMatchObject([
    { text: expect.stringContaining("Builds"), project: "project" },
    { text: "Fixed it.", project: "project", branch: "fix" },
  ]);
});
