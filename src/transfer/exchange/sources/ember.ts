import { join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import type { ImportRecord } from "../import-record.ts";
import { databaseSource } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { linkOf, mirror, titled } from "../reading/mirror.ts";

const GENERATED_EDGE = /^(knn|temporal|tag_cohort|shadow)/;

const idOf = (ember: string): string => derivedId("ember-4", ember);

export const ember = databaseSource({
  name: "ember-4",
  title: "ember-4",
  file: "ember4.db",
  schema: ["embers.ember_id", "embers.content"],
  usualPlaces: ({ home }) => [join(home, ".ember4/ember4.db")],
  *read(db) {
    yield* db.units("embers", "ember_id", note);
    yield* db.units("archive", "chunk_id", page);
    yield* db.units("edges", "source_id", (row) => {
      const type = row.required("edge_type");
      const weight = row.number("weight") || undefined;
      if (GENERATED_EDGE.test(type)) return [];
      const from = idOf(row.required("source_id"));
      const to = idOf(row.required("target_id"));
      return [linkOf(from, to, type, { weight, created_at: row.time("created_at") })];
    });
  },
});

function note(row: Fields): ImportRecord[] {
  const id = row.required("ember_id");
  const successor = row.text("superseded_by_id");
  // What ember-4 calls importance is a word such as `fact` or `decision`.
  const sort = row.text("importance");
  return mirror(idOf(id), {
    global: true,
    kind: sort === "decision" || sort === "preference" ? sort : "note",
    text: titled(row.text("name"), row.text("content")),
    tags: [...row.words("tags"), sort === "context" ? undefined : sort],
    source: row.text("source_path") ?? `ember-4:${id}`,
    author: row.text("agent"),
    state: successor ? "superseded" : row.number("is_stale") ? "archived" : "active",
    superseded_by: successor && idOf(successor),
    created_at: row.time("created_at"),
    updated_at: row.time("updated_at"),
  });
}

function page(row: Fields): ImportRecord[] {
  const id = row.required("chunk_id");
  return mirror(idOf(id), {
    kind: "page",
    project: row.text("project"),
    global: !row.has("project"),
    text: titled(row.text("summary"), row.text("content")),
    tags: row.words("tags"),
    topic: row.text("chunk_type"),
    source: `ember-4:${id}`,
    state: row.text("status") === "archived" || row.has("archived_at") ? "archived" : "active",
    created_at: row.time("created_at"),
  });
}
