import { join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { databaseSource } from "../reading/database.ts";
import { importanceOf, mirror } from "../reading/mirror.ts";

export const memoryForge = databaseSource({
  name: "memory-forge",
  title: "Memory Forge",
  file: "memory.db",
  schema: ["memories.content", "memories.source_agent"],
  usualPlaces: ({ env, home }) => [env.MEMORY_FORGE_DB, join(home, ".memory-forge/memory.db")],
  read: (db) =>
    db.units("memories", "id", (row) => {
      if (row.has("deleted_at")) return [];
      const source = `memory-forge:${row.required("id")}`;
      return mirror(derivedId(source), {
        source,
        text: row.text("content"),
        tags: row.words("tags"),
        project: row.text("project"),
        global: !row.has("project"),
        author: row.text("source_agent"),
        importance: importanceOf(row.number("importance")),
        state: row.has("archived_at") ? "archived" : "active",
        created_at: row.time("created_at"),
        updated_at: row.time("updated_at"),
      });
    }),
});
