import { join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import type { ImportRecord } from "../import-record.ts";
import { databaseSource } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { linkOf, mirror, titled } from "../reading/mirror.ts";

const GENERATED_EDGE = /^(knn|temporal|tag_cohort|shadow|contradict_candidate)/;
/** With one of these tags, ember-4 recalls an ember in every project. */
const GENERAL_TAGS = ["foundation", "wonder", "meta"];

const idOf = (ember: string): string => derivedId("ember-4", ember);

export const ember = databaseSource({
  name: "ember-4",
  title: "ember-4",
  file: "ember4.db",
  schema: ["embers.ember_id", "embers.content"],
  usualPlaces: ({ env, home }) => [join(env.EMBER4_DATA_DIR || join(home, ".ember4"), "ember4.db")],
  *read(db) {
    // A correction names the ember that it replaces, which itself is only marked as stale.
    const sql = "SELECT supersedes_id, ember_id FROM embers WHERE supersedes_id IS NOT NULL";
    const corrections = db.has("embers.supersedes_id") ? db.all(sql) : [];
    const successors = new Map(corrections.map((row) => [row.text("supersedes_id"), row.text("ember_id")]));
    yield* db.units("embers", "ember_id", (row) => note(row, successors.get(row.text("ember_id"))));
    yield* db.units("archive", "chunk_id", page);
    yield* db.units("edges", "source_id", (row) => {
      const type = row.required("edge_type");
      const weight = row.number("weight") || undefined;
      // Each new ember is `related` to its neighbours, with their similarity as the weight.
      if (GENERATED_EDGE.test(type) || (type === "related" && (weight ?? 1) < 1)) return [];
      const [source, target] = [row.required("source_id"), row.required("target_id")];
      // The edge of a correction points from the old ember to the new.
      const [from, to] =
        type === "supersedes" && successors.get(source) === target ? [target, source] : [source, target];
      return [linkOf(idOf(from), idOf(to), type, { weight, created_at: row.time("created_at") })];
    });
  },
});

function note(row: Fields, correction: string | undefined): ImportRecord[] {
  const id = row.required("ember_id");
  const successor = row.text("superseded_by_id") ?? (row.number("is_stale") ? correction : undefined);
  const tags = row.words("tags");
  const projects = tags.flatMap((tag) => /^project:(.+)/.exec(tag)?.[1] ?? []);
  const isGeneral = projects.length !== 1 || tags.some((tag) => GENERAL_TAGS.includes(tag));
  // An ember that was captured unasked is named by its first words and three dots.
  const name = row.text("name")?.replace(/\.{3}$/, "");
  // What ember-4 calls importance is a word such as `fact` or `decision`.
  const sort = row.text("importance");
  return mirror(idOf(id), {
    ...(isGeneral ? { global: true } : { project: projects[0] }),
    kind: sort === "decision" || sort === "preference" ? sort : "note",
    text: titled(name, row.text("content")),
    tags: [...tags, sort === "context" ? undefined : sort],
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
  // A correction also copies the wrong text to the archive, and leaves that copy active.
  const isRetired =
    row.text("status") === "archived" || row.has("archived_at") || row.text("domain") === "decayed-embers";
  return mirror(idOf(id), {
    kind: "page",
    project: row.text("project"),
    global: !row.has("project"),
    text: titled(row.text("summary"), row.text("content")),
    tags: row.words("tags"),
    topic: row.text("chunk_type"),
    source: `ember-4:${id}`,
    state: isRetired ? "archived" : "active",
    created_at: row.time("created_at"),
  });
}
