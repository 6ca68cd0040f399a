import { join } from "node:path";
import type { Kind } from "../../../store/entries/entry.ts";
import type { Owner } from "../import-record.ts";
import { databaseSource } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { titled } from "../reading/mirror.ts";
import { mirrorRow } from "../reading/rows.ts";

const KINDS = new Map<string | undefined, Kind>([
  ["decision", "decision"],
  ["preference", "preference"],
  ["session_summary", "diary"],
]);

export const engram = databaseSource({
  name: "engram",
  title: "engram",
  file: "engram.db",
  schema: ["observations.content", "observations.session_id", "sessions"],
  usualPlaces: ({ env, home }) => [join(env.ENGRAM_DATA_DIR || join(home, ".engram"), "engram.db")],
  *read(db) {
    const sessions = db.lookup("sessions", "id");
    const folders = new Map<string | undefined, string | undefined>();
    for (const session of sessions.values()) {
      if (session.has("directory")) folders.set(session.text("project"), session.text("directory"));
    }
    const ownerOf = (row: Fields): Owner => {
      const project = row.text("project") ?? sessions.get(row.text("session_id"))?.text("project");
      const isGlobal = !project || ["personal", "global"].includes(row.text("scope") ?? "");
      return isGlobal ? { global: true } : { project, folder: folders.get(project) };
    };
    yield* db.units("observations", "id", (row) =>
      row.has("deleted_at")
        ? []
        : mirrorRow("engram:observations", row, {
            ...ownerOf(row),
            kind: KINDS.get(row.text("type")) ?? "note",
            text: titled(row.text("title"), row.text("content")),
            tags: [row.text("type")],
            key: row.text("topic_key"),
            session: row.text("session_id"),
            updated_at: row.time("updated_at"),
          }),
    );
    yield* db.units("sessions", "id", (row) =>
      mirrorRow("engram:sessions", row, {
        ...ownerOf(row),
        kind: "diary",
        text: row.text("summary"),
        session: row.text("id"),
      }),
    );
    yield* db.units("user_prompts", "id", (row) =>
      mirrorRow("engram:prompts", row, {
        ...ownerOf(row),
        kind: "message",
        speaker: "user",
        text: row.text("content"),
        session: row.text("session_id"),
      }),
    );
  },
});
