// What a time with no zone means in each source. Importing under UTC stores what version 0.1.0 did in any zone.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { change, database, entries, facts, fixture } from "./import/support.ts";

const AUCKLAND = { TZ: "Pacific/Auckland" };

const SOURCES: [name: string, make: (folder: string) => string, stored: string][] = [
  [
    "markdown",
    (folder) => writeFiles(folder, { "a.md": "---\ndate: 2026-03-31\n---\nTyped by a person" }),
    "2026-03-30T11:00:00Z",
  ],
  [
    "jsonl",
    (folder) => {
      const line = { text: "Said", session: "s", created_at: "2026-03-31 20:00" };
      return join(writeFiles(folder, { "a.jsonl": JSON.stringify(line) }), "a.jsonl");
    },
    "2026-03-31T20:00:00Z",
  ],
  [
    "engram",
    (folder) => {
      const row = { id: 1, title: "Row", content: "Stamped by SQLite", created_at: "2026-03-31 20:00:00" };
      return database(join(folder, "engram.db"), {
        observations: [{ ...row, session_id: "s" }],
        sessions: [{ id: "s" }],
      });
    },
    "2026-03-31T20:00:00Z",
  ],
];

test.each(SOURCES)("%s is read as its writer meant it, and once in whatever zones", async (name, make, stored) => {
  const box = await sandbox({ env: AUCKLAND });
  const command = ["import", make(join(box.root, "source")), "--from", name];
  await box.json(command);
  expect(entries(box)).toMatchObject([{ created_at: stored }]);

  const traveller = await sandbox();
  expect(await traveller.json(command)).toMatchObject({ imported: 1 });
  expect(await traveller.json(command, { env: AUCKLAND })).toMatchObject({ imported: 0, revised: 0 });
});

test("a palace's facts hold on the user's days, and are not added again in another zone", async () => {
  const box = await sandbox({ env: { TZ: "America/Los_Angeles" } });
  const palace = join(box.root, ".mempalace");
  change(join(palace, "palace/chroma.sqlite3"), fixture("mempalace-chroma.sql"));
  change(join(palace, "knowledge_graph.sqlite3"), fixture("mempalace-graph.sql"));
  await box.json(["import", palace]);
  const starts = facts(box).flatMap(({ valid }) => valid[0] ?? []);
  expect(starts).toContainEqual(expect.stringMatching(/T0[78]:00:00Z$/));
  expect(await box.json(["import", palace], { env: AUCKLAND })).toMatchObject({ imported: 0, revised: 0, facts: 0 });
});
