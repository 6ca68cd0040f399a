// OpenMemory is mem0's self-hosted MCP server. Its database and its export hold the same tables.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { EntryRecord, Unit, Warn } from "../../import-record.ts";
import type { Source } from "../../import-source.ts";
import { ForeignDatabase, hasSchema, isDatabase } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";
import { headOf, isFile, isFolder } from "../../reading/files.ts";
import { nestedUnits } from "../../reading/json-objects.ts";
import { UnpackLimit, zippedFiles } from "../../reading/zip.ts";
import { Memories } from "./memories.ts";

const SCHEMA = ["memories.content", "memories.state", "memories.app_id", "apps.is_active", "users.user_id"];
const EXPORT = /^\{\s*"user"\s*:\s*\{.*"apps"\s*:\s*\[/s;
const ZIP_TAIL_BYTES = 1024;

export const openMemory: Source = {
  name: "openmemory",
  title: "OpenMemory",
  recognises(path) {
    const file = fileAt(path);
    return hasSchema(file, SCHEMA) || EXPORT.test(headOf(file)) || isZippedExport(file);
  },
  async *read(path, options) {
    const file = fileAt(path);
    const memories = new Memories(options);
    if (isDatabase(file)) {
      using db = new ForeignDatabase(file);
      const rowsOf = (table: string): Fields[] => (db.has(table) ? db.all(`SELECT * FROM ${table}`) : []);
      return yield* db.units("memories", "id", reader(rowsOf, memories));
    }
    const zipOptions = { wanted: /\/memories\.json$/, limit: new UnpackLimit(options.maxUnpackedBytes) };
    for await (const part of isZippedExport(file) ? zippedFiles(file, basename(file), zipOptions) : [Bun.file(file)]) {
      yield* nestedUnits(part.stream(), (json) => exported(json, memories));
    }
  },
};

function fileAt(path: string): string {
  if (!isFolder(path)) return path;
  return ["openmemory.db", "memories.json"].map((name) => join(path, name)).find(isFile) ?? path;
}

/** A claude.ai export has a memories.json too, so this goes by the other name in the list at a zip's end. */
function isZippedExport(path: string): boolean {
  if (!headOf(path).startsWith("PK\x03\x04")) return false;
  const tail = Buffer.alloc(ZIP_TAIL_BYTES);
  const file = openSync(path, "r");
  try {
    readSync(file, tail, 0, tail.length, Math.max(0, statSync(path).size - tail.length));
    return tail.includes("memories.jsonl.gz");
  } finally {
    closeSync(file);
  }
}

function exported(json: Fields, memories: Memories): Unit[] {
  const read = reader((table) => (table === "users" ? [json.child("user")] : json.children(table)), memories);
  return json
    .children("memories")
    .map((row) => ({ place: { record: row.text("id") }, read: (warn) => read(row, warn) }));
}

function reader(rowsOf: (table: string) => Fields[], memories: Memories): (row: Fields, warn: Warn) => EntryRecord[] {
  const column = (table: string, name: string): Map<string | undefined, string | undefined> =>
    new Map(rowsOf(table).map((row) => [row.text("id"), row.text(name)]));
  const [users, apps, categories] = [column("users", "user_id"), column("apps", "name"), column("categories", "name")];
  const filed = Map.groupBy(rowsOf("memory_categories"), (row) => row.text("memory_id"));
  return (row, warn) => {
    const metadata = row.text("metadata");
    const memory = {
      id: row.text("id"),
      memory: row.text("content"),
      metadata: metadata ? Fields.parse(metadata).values : row.values.metadata,
      lifecycle_state: row.text("state"),
      user_id: users.get(row.text("user_id")),
      // Its apps are clients, such as Cursor, and not projects.
      agent_id: apps.get(row.text("app_id")),
      categories: filed.get(row.text("id"))?.map((each) => categories.get(each.text("category_id"))),
      created_at: row.text("created_at"),
      updated_at: row.text("updated_at"),
    };
    return memories.records(memory, warn);
  };
}
