import { basename, dirname, join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { DEFAULT_IMPORTANCE } from "../../../store/entries/entry.ts";
import type { Revision } from "../../../store/entries/revisions.ts";
import type { EntryRecord } from "../import-record.ts";
import { IMPORT_ACTION } from "../import-record.ts";
import { databaseSource, type ForeignDatabase } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { linkOf, mirror, titled } from "../reading/mirror.ts";

export const irag = databaseSource({
  name: "irag",
  title: "irag",
  file: "memory.db",
  schema: ["pages.page_id", "revisions.body_markdown"],
  usualPlaces: ({ root }) => [join(root, ".irag/memory.db")],
  *read(db, { root }) {
    const folder = basename(dirname(db.path)) === ".irag" ? dirname(dirname(db.path)) : root;
    // Each repository numbers its rows from one.
    const store = basename(dirname(db.path)) === ".irag" ? folder : db.path;
    const idOf = (table: string, row: Fields, key: string): string =>
      derivedId("irag", store, table, row.required(key));

    yield* db.units("pages", "page_id", (row) => page(db, row, idOf("page", row, "page_id"), folder));
    yield* db.units("links", "link_id", (row) => [
      linkOf(
        idOf("page", row, "source_page_id"),
        idOf("page", row, "target_page_id"),
        row.text("link_type") ?? "related",
      ),
    ]);
    yield* db.units("sessions", "session_id", (row) =>
      mirror(derivedId("irag", store, "session", row.text("session_id") ?? row.values), {
        folder,
        kind: "diary",
        text: row.text("summary"),
        author: row.text("agent"),
        created_at: row.time("ended_at", "started_at"),
      }),
    );
    yield* db.units("session_messages", "message_id", (row) =>
      mirror(idOf("message", row, "message_id"), {
        folder,
        kind: "message",
        text: row.text("content"),
        speaker: row.text("role"),
        session: idOf("session", row, "session_id"),
        created_at: row.time("created_at"),
      }),
    );
  },
});

function page(db: ForeignDatabase, row: Fields, id: string, folder: string): EntryRecord[] {
  const number = row.number("page_id") ?? null;
  const all = db.all("SELECT * FROM revisions WHERE page_id = ? ORDER BY version_number", number);
  const current = all.findIndex((each) => each.text("revision_id") === row.text("current_revision_id"));
  const versions = all
    .slice(0, current < 0 ? undefined : current + 1)
    .filter((each) => each.text("body_markdown")?.trim());
  const openDoubts = "SELECT 1 FROM contradictions WHERE page_id = ? AND resolved_at IS NULL";
  const isDoubted = db.has("contradictions.resolved_at") && db.all(openDoubts, number).length > 0;

  const revisions = versions.map(
    (version, index): Revision => ({
      id: derivedId(id, index),
      number: index + 1,
      parents: index > 0 ? [derivedId(id, index - 1)] : [],
      device: derivedId("irag"),
      action: IMPORT_ACTION,
      author: "irag",
      created_at: version.time("created_at") ?? Date.now(),
      content: {
        kind: "page",
        text: titled(row.text("title"), version.text("body_markdown")),
        tags: isDoubted && index === versions.length - 1 ? ["contradicted"] : [],
        topic: row.text("subject_id") ?? null,
        // The database comes with the repository, which must not be able to pin a page into every conversation.
        pinned: false,
        importance: row.number("pinned") ? 5 : DEFAULT_IMPORTANCE,
        // irag keeps the page of a file that was deleted or renamed.
        state: row.has("deleted_at") && index === versions.length - 1 ? "archived" : "active",
        superseded_by: null,
        verify: null,
      },
    }),
  );
  return mirror(id, {
    ...revisions.at(-1)?.content,
    folder,
    revisions,
    author: "irag",
    source: `irag:${row.text("subject_id") ?? number}`,
    created_at: revisions[0]?.created_at,
    updated_at: revisions.at(-1)?.created_at,
  });
}
