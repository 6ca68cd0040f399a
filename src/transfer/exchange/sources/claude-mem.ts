import { join } from "node:path";
import { expandTilde } from "../../../base/paths.ts";
import type { Kind } from "../../../store/entries/entry.ts";
import { nameOfPlace } from "../../../store/projects/identify.ts";
import type { EntryRecord } from "../import-record.ts";
import type { UserFolders } from "../import-source.ts";
import { databaseSource, type ForeignDatabase } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { paragraphs } from "../reading/mirror.ts";
import { ProjectFolders } from "../reading/project-folders.ts";
import { mirrorRow } from "../reading/rows.ts";
import { settingsIn } from "../reading/settings.ts";

/** The project in which claude-mem records its own observer's conversations. It is not imported. */
const OBSERVER = "observer-sessions";
/** Stored for a prompt that was only an image. */
const NO_WORDS = "[media prompt]";
const SUMMARY_PARTS = {
  request: "Request",
  investigated: "Investigated",
  learned: "Learned",
  completed: "Completed",
  next_steps: "Next steps",
  notes: "Notes",
};

export const claudeMem = databaseSource({
  name: "claude-mem",
  title: "claude-mem",
  file: "claude-mem.db",
  schema: ["observations", "sdk_sessions"],
  usualPlaces: (userFolders) => [join(dataFolder(userFolders), "claude-mem.db")],
  *read(db) {
    const folders = foldersOf(db);
    const byId = db.lookup("sdk_sessions", "id");
    const byMemoryId = db.lookup("sdk_sessions", "memory_session_id");
    const byContentId = db.lookup("sdk_sessions", "content_session_id");
    const copy = (table: string, row: Fields, content: Partial<EntryRecord>): EntryRecord[] => {
      const session =
        byId.get(row.text("session_db_id")) ??
        byMemoryId.get(row.text("memory_session_id")) ??
        byContentId.get(row.text("content_session_id"));
      const name = row.text("merged_into_project") ?? row.text("project") ?? session?.text("project");
      if (name === OBSERVER) return [];
      const project = repositoryOf(name);
      const conversation = (session ?? row).text("content_session_id");
      return mirrorRow(`claude-mem:${table}`, row, {
        ...content,
        ...(project ? { project, calledAtSource: name, folder: folders.of(project, conversation) } : { global: true }),
        session: conversation,
        author: session?.text("platform_source"),
      });
    };
    yield* db.units("observations", "id", (row) => copy("observations", row, observation(row)));
    yield* db.units("session_summaries", "id", (row) => copy("summaries", row, { kind: "diary", text: summary(row) }));
    yield* db.units("user_prompts", "id", (row) =>
      row.text("prompt_text") === NO_WORDS
        ? []
        : copy("prompts", row, { kind: "message", speaker: "user", text: row.text("prompt_text") }),
    );
  },
});

function dataFolder({ env, home }: UserFolders): string {
  const usual = join(home, ".claude-mem");
  const file = settingsIn(join(usual, "settings.json"));
  const settings = file.has("env") ? file.child("env") : file;
  return expandTilde(env.CLAUDE_MEM_DATA_DIR || settings.text("CLAUDE_MEM_DATA_DIR") || usual, env);
}

/** claude-mem calls a worktree's project `repository/worktree`. */
function repositoryOf(project: string | undefined): string | undefined {
  const repository = /^([^/]+)\/[^/]+$/.exec(project ?? "")?.[1];
  return repository ? nameOfPlace(repository) : project;
}

/** Only the records of tool calls say which folder a conversation was in. */
function foldersOf(db: ForeignDatabase): ProjectFolders {
  const folders = new ProjectFolders();
  const sql = "SELECT DISTINCT project, content_session_id, cwd FROM tool_uses";
  for (const row of db.has("tool_uses.cwd") ? db.all(sql) : []) {
    folders.learn(repositoryOf(row.text("project")), row.text("content_session_id"), row.text("cwd"));
  }
  return folders;
}

function observation(row: Fields): Partial<EntryRecord> {
  const tags = [...row.words("type"), ...row.words("concepts")];
  const files = (label: string, name: string): string | false =>
    row.words(name).length > 0 && `${label}: ${row.words(name).join(", ")}`;
  return {
    tags,
    // claude-mem gives this type to what should not turn up in other work.
    state: row.text("type") === "sensitive" ? "archived" : "active",
    kind: (["decision", "gotcha"] satisfies Kind[]).find((kind) => tags.includes(kind)) ?? "note",
    text: paragraphs(
      row.text("title"),
      row.text("subtitle"),
      row.text("narrative") ?? row.text("text"),
      row
        .words("facts")
        .map((fact) => `- ${fact}`)
        .join("\n"),
      files("Changed", "files_modified"),
      files("Read", "files_read"),
    ),
  };
}

function summary(row: Fields): string {
  return paragraphs(
    ...Object.entries(SUMMARY_PARTS).map(([name, label]) => row.has(name) && `${label}: ${row.text(name)}`),
  );
}
