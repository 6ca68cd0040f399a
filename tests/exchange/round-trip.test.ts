import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { Workspace } from "../../src/store/projects/workspace.ts";
import { exportLines } from "../../src/transfer/exchange/export.ts";
import { importUnits } from "../../src/transfer/exchange/import/pipeline.ts";
import { lineUnits } from "../../src/transfer/exchange/sources/json-lines.ts";
import { applyEdit, authored, EDIT, newStore, repeatable } from "../support/random-edits.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const linesOf = (stdout: string) => Bun.JSONL.parse(stdout);

test("any store, exported and imported into an empty home, gives an equal store", async () => {
  const property = fc.asyncProperty(fc.array(EDIT, { minLength: 10, maxLength: 60, size: "max" }), async (edits) => {
    using world = repeatable();
    using from = newStore();
    using to = newStore();
    for (const edit of edits) {
      world.tick();
      applyEdit(from, edit);
    }
    const exported = [...exportLines(from, { retired: true })].join("\n");
    const workspace = new Workspace(to, dirname(to.path));
    const bringIn = () =>
      importUnits(to, { source: "jsonl", path: "-" }, lineUnits(new Blob([exported]).stream()), { workspace });

    expect(await bringIn()).toMatchObject({ errors: [] });
    expect(authored(to)).toEqual(authored(from));
    expect(await bringIn()).toMatchObject({ id: null, imported: 0, links: 0, facts: 0 });
  });
  await fc.assert(property, { seed: 6, numRuns: 20, endOnFailure: true });
});

test("messages and labels in any script come through the executable unchanged", async () => {
  const from = await sandbox();
  const to = await sandbox();
  const label = fc.string({ unit: "grapheme", maxLength: 12 });
  const line = fc.record(
    {
      text: fc.string({ unit: "grapheme" }).map((text) => `x${text}`),
      tags: fc.array(label, { maxLength: 3 }),
      topic: label,
      source: label,
      session: label,
      speaker: label,
      project: fc.constantFrom("project", "другой"),
      global: fc.boolean(),
      pinned: fc.boolean(),
      created_at: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
    },
    { requiredKeys: ["text"] },
  );
  await from.importLines(await fc.sample(line, { seed: 3, numRuns: 200 }));

  const exported = (await from.run(["export", "--all"])).stdout;
  expect((await to.json(["import", "-"], { stdin: exported })).imported).toBeGreaterThan(150);
  expect(linesOf((await to.run(["export", "--all"])).stdout)).toEqual(linesOf(exported));
  expect(linesOf(exported).every(({ moorline }) => moorline === 1)).toBe(true);
});

test("an export finds its repository in a folder of another name, where its claims and maps still hold", async () => {
  const from = await sandbox();
  const to = await sandbox();
  from.commit({ "src/bill.ts": "export function total() { return 1 }\n" });
  await from.json(["remember", "Rounding happens in `total` in src/bill.ts"]);
  await from.json(["remember", "Billing is one file", "--area", "src"]);
  const cwd = join(to.root, "renamed");
  to.git(["clone", "-q", from.cwd, cwd]);
  to.git(["remote", "remove", "origin"], cwd);

  await to.json(["import", "-"], { stdin: (await from.run(["export"])).stdout });
  expect((await to.json(["map", "src"], { cwd })).status).toBe("FRESH");
  writeFiles(cwd, { "src/bill.ts": "export function total() { return 2 }\n" });
  expect((await to.json(["search", "rounding"], { cwd })).hits).toMatchObject([{ status: "stale" }]);
});

test("an entry with megabytes of history is read back", async () => {
  using from = newStore();
  const edit = { kind: "note", label: "long", picks: [1, 1] };
  for (let number = 0; number < 24; number++) {
    applyEdit(from, { ...edit, action: "reword", text: `${number} ${"-".repeat(200_000)}` });
  }
  const to = await sandbox();
  await to.json(["import", "-"], { stdin: [...exportLines(from, {})].join("\n") });
  expect(to.sql("SELECT count(*) FROM revisions")).toEqual([[24]]);
});

test("an export covers this project's standing entries unless asked for more, and says when that is nothing", async () => {
  const box = await sandbox();
  const texts = async (...flags: string[]) => linesOf((await box.run(["export", ...flags])).stdout).map((l) => l.text);
  expect(await box.run(["export"])).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("--all") });
  await box.importLines([
    ...[{ text: "here" }, { text: "old", state: "archived" }],
    ...[
      { text: "everywhere", global: true },
      { text: "elsewhere", project: "other" },
    ],
  ]);

  expect(await texts()).toEqual(["here"]);
  expect(await texts("--archived")).toEqual(["here", "old"]);
  expect(await texts("--global")).toEqual(["everywhere"]);
  expect(await texts("--project", "other")).toEqual(["elsewhere"]);
  expect(await texts("--all")).toEqual(["here", "old", "everywhere", "elsewhere"]);
});
