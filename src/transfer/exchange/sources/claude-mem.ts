import { join } from "node:path";
import type { Kind } from "../../../store/entries/entry.ts";
import type { EntryRecord } from "../import-record.ts";
import { databaseSource } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { paragraphs } from "../reading/mirror.ts";
import { mirrorRow } from "../reading/rows.ts";

/** The project in which claude-mem records its own observer's conversations. It is not imported. */
const OBSERVER = "observer-sessions";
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
  usualPlaces: ({ env, home }) => [join(env.CLAUDE_MEM_DATA_DIR || join(home, ".claude-mem"), "claude-mem.db")],
  *read(db) {
    const byMemoryId = db.lookup("sdk_sessions", "memory_session_id");
    const byContentId = db.lookup("sdk_sessions", "content_session_id");
    const copy = (table: string, row: Fields, content: Partial<EntryRecord>): EntryRecord[] => {
      const session = byMemoryId.get(row.text("memory_session_id")) ?? byContentId.get(row.text("content_session_id"));
      const project = row.text("merged_into_project") ?? row.text("project") ?? session?.text("project");
      if (project === OBSERVER) return [];
      return mirrorRow(`claude-mem:${table}`, row, {
        ...content,
        project,
        global: !project,
        session: (session ?? row).text("content_session_id"),
        author: session?.text("platform_source"),
      });
    };
    yield* db.units("observations", "id", (row) => copy("observations", row, observation(row)));
    yield* db.units("session_summaries", "id", (row) => copy("summaries", row, { kind: "diary", text: summary(row) }));
    yield* db.units("user_prompts", "id", (row) =>
      copy("prompts", row, { kind: "message", speaker: "user", text: row.text("prompt_text") }),
    );
  },
});

function observation(row: Fields): Partial<EntryRecord> {
  const tags = [...row.words("type"), ...row.words("concepts")];
  const files = (label: string, name: string): string | false =>
    row.words(name).length > 0 && `${label}: ${row.words(name).join(", ")}`;
  return {
    tags,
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
