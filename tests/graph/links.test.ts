import { expect, test } from "bun:test";
import { project, RETRY } from "../claims/project.ts";
import { sandbox } from "../support/sandbox.ts";
import { storeNotes } from "./notes.ts";

const texts = ({ entries }) => entries.map((entry) => entry.text);

test("walks follow links both ways, by the fewest or the strongest", async () => {
  const box = await sandbox();
  const [a, b, c, d] = await storeNotes(box, ["A", "B", "C", "D"]);
  await box.json(["link", a, c, "--weight", "0.3"]);
  await box.json(["link", a, b, "--type", "depends_on"]);
  await box.json(["link", c, b, "--type", "part-of", "--weight", "0.9"]);
  expect(await box.json(["link", c, a])).toMatchObject({ changed: false, weight: 0.3 });
  expect(texts(await box.json(["links", a]))).toEqual(["A", "B", "C"]);
  expect(texts(await box.json(["links", a, "--type", "related"]))).toEqual(["A", "C"]);
  expect(texts(await box.json(["graph", "path", a, c]))).toEqual(["A", "C"]);
  expect(texts(await box.json(["graph", "path", a, c, "--strongest"]))).toEqual(["A", "B", "C"]);
  expect(await box.json(["graph", "path", a, d])).toMatchObject({ found: false });
  expect(await box.json(["unlink", b, a])).toMatchObject({ removed: 1 });
  expect(texts(await box.json(["links", a, "--depth", "2"]))).toEqual(["A", "C", "B"]);
  expect((await box.run(["link", a, a])).stderr).toContain("cannot be linked to itself");
});

test("a walk gives the replacement and not what it superseded", async () => {
  const box = await sandbox();
  const [hub, older, newer] = await storeNotes(box, ["Hub", "Older", "Newer"]);
  for (const id of [older, newer]) await box.json(["link", hub, id]);
  await box.json(["link", newer, older, "--type", "supersedes"]);
  expect(await box.json(["get", older])).toMatchObject({ state: "superseded", superseded_by: newer });
  expect(texts(await box.json(["links", hub, "--depth", "3"]))).toEqual(["Hub", "Newer"]);
  expect((await box.json(["links", newer, "--archived"])).links).toContainEqual(
    expect.objectContaining({ from: newer, type: "supersedes", to: older }),
  );
  expect(await box.json(["graph", "health"])).toMatchObject({ dangling: { manual: 1 }, orphans: { count: 0 } });
});

test("a walk is cut at 32 neighbours, always the same ones", async () => {
  const box = await sandbox();
  const [hub, ...spokes] = await storeNotes(
    box,
    Array.from({ length: 41 }, (_, index) => `Note ${index}`),
  );
  const { call } = await box.mcp();
  for (const object of spokes.toReversed()) await call("relate", { action: "link", subject: hub, object });
  const { entries, truncated } = await box.json(["links", hub]);
  expect([entries.map(({ id }) => id), truncated]).toEqual([[hub, ...spokes.slice(0, 32)], true]);
  expect((await box.json(["graph", "health"])).hubs).toMatchObject([{ id: hub, links: 40 }]);
});

test("the worker links notes by meaning, and respects what someone linked or unlinked", async () => {
  const box = await sandbox({ model: true });
  const [pool, bouncer, font] = await storeNotes(box, [
    "The database connection pool holds twenty connections",
    "Database connections are pooled by PgBouncer",
    "Headings are set in a serif font",
  ]);
  await box.json(["link", pool, font, "--type", "part_of"]);
  await box.json(["status", "--wait"]);
  expect((await box.json(["links", bouncer])).links).toMatchObject([{ to: pool, automatic: true, reason: "meaning" }]);
  await box.json(["unlink", pool, bouncer]);
  await box.json(["graph", "rebuild", "--yes", "--wait"]);
  expect((await box.json(["links", pool])).links).toMatchObject([{ to: font, type: "part_of", automatic: false }]);
});

test("without a model, tags, patterns and cited code link notes; prune and rebuild are dry runs first", async () => {
  const box = await sandbox({ env: { MOORLINE_TAG_PATTERNS: "auth = oauth|jwt" } });
  box.commit({ "src/queue.ts": "export const size = 1;\n" });
  const [tagged, matching] = await storeNotes(box, [{ text: "Logins expire", tags: ["auth"] }, "A JWT is signed"]);
  const { id: citing } = await box.json(["remember", "Jobs are ordered in src/queue.ts"]);
  await box.json(["remember", "Never import src/queue.ts from a test"]);
  await box.json(["graph", "rebuild"]);
  expect(await box.json(["graph", "health"])).toMatchObject({ automatic: 0, orphans: { count: 4 } });
  await box.json(["graph", "rebuild", "--yes"]);
  expect((await box.json(["links", tagged])).links).toMatchObject([{ from: matching, reason: "tags" }]);
  expect((await box.json(["links", citing])).links).toMatchObject([{ reason: "code, time" }]);

  await box.json(["forget", tagged]);
  expect(await box.json(["graph", "prune"])).toEqual({ dry_run: true, links: 1 });
  expect(await box.json(["graph", "prune", "--yes"])).toEqual({ dry_run: false, links: 1 });
  expect(await box.json(["graph", "health"])).toMatchObject({ automatic: 1 });
  expect((await box.run(["graph", "health"], { env: { MOORLINE_TAG_PATTERNS: "a = (" } })).stderr).toContain(
    "valid regular expression",
  );
});

test("topics and tags that projects share are listed", async () => {
  const box = await sandbox();
  await storeNotes(box, [
    { text: "A", project: "one", topic: "Auth", tags: ["ci"] },
    { text: "B", project: "two", tags: ["auth"] },
  ]);
  expect(await box.json(["graph", "topics"])).toEqual({
    topics: [{ name: "auth", projects: ["one", "two"], notes: 2 }],
  });
});

test("walks, the graph's health and conflicts show each note with its verdict", async () => {
  const { json, run, save, write } = await project();
  const note = await save("`backoff` caps the wait");
  write({ "src/retry.ts": RETRY.replace("5000", "9000") });
  const warning = "STALE: backoff in src/retry.ts changed";
  expect((await run(["graph", "health"])).stdout).toContain(warning);
  const other = await save("Retries never give up");
  await json(["link", other, note, "--type", "contradicts"]);
  for (const command of [["links", other], ["graph", "path", other, note], ["conflicts"]]) {
    expect((await run(command)).stdout).toContain(warning);
  }
});
