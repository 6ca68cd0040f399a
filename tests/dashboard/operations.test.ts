// The operations that were made for the dashboard, through the CLI.
import { expect, test } from "bun:test";
import { PART_MEANINGS } from "../../src/search/rank/stage-names.ts";
import { project, RETRY } from "../claims/project.ts";
import { sandbox } from "../support/sandbox.ts";

test("review lists what check finds, counts past its limit, and list tells states apart", async () => {
  const box = await project({ "src/retry.ts": RETRY, "src/old.ts": "export const old = 1;\n" });
  const stale = await box.save("`backoff` in src/retry.ts caps the wait.");
  const gone = await box.save("Settings are read in src/old.ts.");
  await box.save("`jitter` in src/retry.ts is uniform.");
  const older = await box.save("The public API allows 100 requests a minute per key.");
  const newer = await box.save("The public API allows 600 requests a minute per key.");
  box.write({ "src/retry.ts": RETRY.replace("5000", "9000") });
  box.remove("src/old.ts");
  const counts = { contradicted: 1, stale: 1, conflicts: 1, findings: 0, proposed: 0 };
  expect(await box.json(["review"])).toMatchObject({
    counts,
    stale: [{ id: stale }],
    contradicted: [{ id: gone }],
    conflicts: [{ older: { id: older }, newer: { id: newer } }],
  });
  expect(await box.json(["review", "--limit", "0"])).toEqual({
    counts,
    stale: [],
    contradicted: [],
    conflicts: [],
    findings: [],
    proposed: [],
  });

  await box.json(["forget", gone]);
  await box.json(["supersede", older, newer]);
  expect((await box.json(["list", "--state", "archived"])).entries).toMatchObject([{ id: gone }]);
  expect((await box.json(["list", "--state", "superseded"])).entries).toMatchObject([{ id: older }]);
  expect((await box.run(["review"])).stdout).toContain("0 contradicted, 1 stale, 0 conflicts");
});

test("why --diff shows the cited symbol alone, with its real lines, and never a secret", async () => {
  const box = await project({ "src/retry.ts": RETRY, ".env": "MODE=one\n", "notes.txt": "none\n" });
  const id = await box.save("`jitter` in src/retry.ts is uniform.", "--file", ".env", "--file", "notes.txt");
  const token = `ghp_${"a1B2c3D4e5".repeat(3)}f6G7h8`;
  const edited = RETRY.replace("5000", "9000").replace("Math.random()", "0.5").replaceAll("\n", "\r\n");
  box.write({ "src/retry.ts": `// Moved down.\r\n${edited}`, ".env": "MODE=two\n", "notes.txt": `${token}\n` });
  const { changes } = await box.json(["why", id, "--diff"]);
  expect(changes.map(({ path }) => path).sort()).toEqual(["notes.txt", "src/retry.ts"]);
  expect(changes.find(({ symbol }) => symbol === "jitter").lines).toEqual([
    ...["@@ -5,3 +6,3 @@", " export function jitter(ms: number): number {"],
    ...["-  return ms * Math.random();", "+  return ms * 0.5;", " }"],
  ]);
  expect(JSON.stringify(changes)).not.toContain(token);
  expect((await box.run(["why", id, "--diff"])).stdout).toContain("+  return ms * 0.5;");
});

test("graph show filters by relation, origin and weight, and keeps to its limit", async () => {
  const box = await sandbox();
  const names = ["ant", "bee", "cat", "dog", "eel", "fox"];
  const id: Record<string, string> = {};
  for (const name of names) id[name] = (await box.json(["remember", name])).id;
  await box.json(["link", id.ant, id.bee, "--type", "depends_on"]);
  await box.json(["link", id.bee, id.cat, "--weight", "0.3"]);
  await box.json(["supersede", id.dog, id.eel]);
  box.sql("INSERT INTO auto_links SELECT max(seq), min(seq), 0.6, 1 FROM entries");
  const shown = async (...flags: string[]) => {
    const { entries, links, truncated } = await box.json(["graph", "show", ...flags]);
    return [
      entries
        .map(({ label }) => label)
        .sort()
        .join(" "),
      links.length,
      truncated,
    ];
  };
  expect(await shown()).toEqual([names.join(" "), 4, false]);
  expect(await shown("--type", "depends_on")).toEqual(["ant bee", 1, false]);
  expect(await shown("--type", "supersedes")).toEqual(["dog eel", 1, false]);
  expect(await shown("--origin", "automatic")).toEqual(["ant fox", 1, false]);
  expect(await shown("--origin", "manual", "--min-weight", "0.5")).toEqual(["ant bee dog eel", 2, false]);
  expect(await shown("--around", id.cat, "--limit", "2")).toEqual(["bee cat", 1, true]);
});

test("rank ends where search does, and the projection keeps subjects apart", async () => {
  const box = await sandbox({ model: true });
  const fruits = "apples pears plums cherries peaches grapes lemons melons figs apricots mangoes berries".split(" ");
  const tables = "users orders invoices payments tenants jobs events keys plans taxes refunds logs".split(" ");
  const texts = [
    ...fruits.map((fruit) => `Bake the ${fruit} with sugar and serve them with cream.`),
    ...tables.map((table) => `The SQL query on the ${table} table needs an index.`),
  ];
  await box.importLines(
    texts.map((text) => ({ text })),
    ["--wait"],
  );
  expect(await box.json(["jobs"])).toMatchObject({ pending: [], embedded: { done: 24, total: 24 } });

  const { keyword, vector, final } = await box.json(["rank", "a dessert of plums"]);
  expect(keyword.map(({ text }) => text)).toEqual([texts[2]]);
  expect(vector.map(({ text }) => text.split(" ")[0])).toEqual(Array(10).fill("Bake"));
  expect(final.map(({ text }) => text)).toEqual(await box.found("a dessert of plums"));
  for (const { parts } of final) expect(PART_MEANINGS).toContainKeys(Object.keys(parts));
  for (const { score, parts } of final) expect(Object.values(parts).reduce((a, b) => a + b)).toBeCloseTo(score);

  const { points } = await box.json(["graph", "projection"]);
  expect(points).toHaveLength(24);
  for (const one of points) {
    const distance = ({ x, y }) => Math.hypot(x - one.x, y - one.y);
    const [, nearest] = points.toSorted((a, b) => distance(a) - distance(b));
    expect(nearest.label[0]).toBe(one.label[0]);
  }
  for (const limit of [1, 4, 5]) {
    const few = await box.json(["graph", "projection", "--limit", String(limit)]);
    expect(few.points.map(({ x, y }) => Number.isFinite(x) && Number.isFinite(y))).toEqual(Array(limit).fill(true));
  }
});
