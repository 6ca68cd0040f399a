import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import type { Sandbox } from "../../support/sandbox.ts";
import type { Schema } from "./schemas.ts";

export const fixture = (name: string) => readFileSync(join(import.meta.dir, "../../fixtures/import", name), "utf8");

export function change(path: string, sql: string) {
  mkdirSync(dirname(path), { recursive: true });
  using db = new Database(path);
  db.run(sql);
  return path;
}

/** A store with these rows. It has the tables and columns of `schema`, or else only those that the rows name. */
export function database(path: string, tables: Record<string, object[]>, schema?: Schema) {
  mkdirSync(dirname(path), { recursive: true });
  using db = new Database(path);
  for (const [table, { defaults = {}, ...byType }] of Object.entries(schema ?? {})) {
    const columns = Object.entries(byType).flatMap(([type, names]) =>
      names.split(/\s+/).map((name) => `${name} ${type} DEFAULT ${name in defaults ? `'${defaults[name]}'` : "NULL"}`),
    );
    db.run(`CREATE TABLE ${table} (${columns})`);
  }
  for (const [table, rows] of Object.entries(tables)) {
    if (!schema) db.run(`CREATE TABLE ${table} (${[...new Set(rows.flatMap(Object.keys))]})`);
    for (const row of rows) {
      const columns = Object.keys(row);
      db.run(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")})`, Object.values(row));
    }
  }
  return path;
}

export async function zip(files: Record<string, string | Uint8Array>) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, content] of Object.entries(files))
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
  return writer.close();
}

function rows(box: Sandbox, sql: string) {
  using db = new Database(join(box.home, "memory.sqlite3"));
  db.run("PRAGMA busy_timeout = 30000");
  return db.query(sql).all();
}

const iso = (time: number | null) =>
  time === null ? null : new Date(time).toISOString().replace(".000Z", "Z").replace("T00:00:00Z", "");

/** Every entry in the order of storing. A global one has no project. */
export const entries = (box: Sandbox) =>
  rows(
    box,
    "SELECT entries.*, name FROM entries LEFT JOIN projects ON projects.seq = project ORDER BY entries.seq",
  ).map((row) => ({ ...row, project: row.name, tags: JSON.parse(row.tags), created_at: iso(row.created_at) }));

export const texts = (box: Sandbox) => entries(box).map(({ text }) => text);

export const facts = (box: Sandbox) =>
  rows(box, "SELECT facts.*, text FROM facts LEFT JOIN entries ON entries.seq = entry ORDER BY facts.seq").map(
    (row) => ({
      ...row,
      says: `${row.subject} ${row.predicate} ${row.object}`,
      valid: [iso(row.valid_from), iso(row.valid_to)],
    }),
  );

export const links = (box: Sandbox) =>
  rows(
    box,
    `SELECT a.text AS first, type, b.text AS second, reason FROM links
     JOIN entries a ON a.seq = links.source JOIN entries b ON b.seq = target ORDER BY type`,
  );

/** What holds for every source: a dry run foretells the import and stores nothing, and a second run adds nothing. */
export async function importChecked(box: Sandbox, args: string[], source: string) {
  const { imported, links, facts } = await box.json(["import", ...args, "--dry-run"]);
  expect(box.sql("SELECT 1 FROM entries UNION ALL SELECT 1 FROM facts UNION ALL SELECT 1 FROM projects")).toEqual([]);
  const report = await box.json(["import", ...args]);
  expect(report).toMatchObject({ source, imported, links, facts });
  expect(await box.json(["import", ...args])).toMatchObject({
    id: null,
    imported: 0,
    revised: 0,
    moved: 0,
    links: 0,
    facts: 0,
  });
  return report;
}
