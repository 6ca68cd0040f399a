import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { storeNotes } from "./notes.ts";

const objects = ({ facts }) => facts.map((fact) => fact.object);

test("facts are asked for now, as of a date, or as a timeline", async () => {
  const { json } = await sandbox();
  const first = await json(["fact", "add", "Billing API", "runs on", "Node 20", "--from", "2025-01-01"]);
  const second = await json(["fact", "add", "billing-api", "Runs-On", "Node 22", "--from", "2025-06-01", "--replace"]);
  expect(second.ended).toMatchObject([{ id: first.id, valid_to: "2025-06-01T00:00:00.000Z" }]);
  expect(objects(await json(["fact", "query", "BillingAPI"]))).toEqual(["Node 22"]);
  expect(objects(await json(["fact", "query", "billing api", "--as-of", "2025-05-31"]))).toEqual(["Node 20"]);
  expect(objects(await json(["fact", "query", "billing api", "--as-of", "2025-06-01"]))).toEqual(["Node 22"]);
  expect(objects(await json(["fact", "query", "node 22"]))).toEqual(["Node 22"]);

  expect(await json(["fact", "invalidate", second.id.slice(0, 6)])).toMatchObject({ changed: true });
  expect(await json(["fact", "invalidate", second.id])).toMatchObject({ changed: false });
  expect(objects(await json(["fact", "query", "billing api"]))).toEqual([]);
  expect(objects(await json(["fact", "timeline", "billing api"]))).toEqual(["Node 20", "Node 22"]);
  expect(await json(["fact", "stats"])).toMatchObject({ facts: 2, current: 0, entities: 3 });
});

test("a repeat adds nothing, and a rival is pointed out but left standing", async () => {
  const { json } = await sandbox();
  const { id } = await json(["fact", "add", "api", "uses", "Redis"]);
  expect(await json(["fact", "add", "API", "uses", "redis"])).toMatchObject({ id, outcome: "duplicate" });
  expect(await json(["fact", "add", "api", "uses", "Valkey"])).toMatchObject({ others: [{ id }], ended: [] });
});

test("bad facts are refused with the cause", async () => {
  const { run, json } = await sandbox();
  const refusal = async (...args) => (await run(["fact", "add", ...args])).stderr;
  expect(await refusal(" ", "is", "x")).toContain("The subject is empty");
  expect(await refusal("a".repeat(300), "is", "x")).toContain("over the limit of 256");
  expect(await refusal("a", "is", "x", "--from", "2026-02-01", "--to", "2026-01-01")).toContain("before it starts");
  expect(await refusal("a", "is", "x", "--entry", "ffff")).toContain("No entry has the id");
  expect(await json(["fact", "stats"])).toMatchObject({ facts: 0 });
});

test("secrets are redacted, and a purge leaves nothing of a fact", async () => {
  const box = await sandbox();
  const [note] = await storeNotes(box, ["Where the archive lives"]);
  const secret = await box.json(["fact", "add", "db", "password", "Zx81kqPw7Lm2Vt"]);
  expect(secret.redacted).not.toBeEmpty();
  expect(await box.filesHolding("Zx81kqPw7Lm2Vt")).toEqual([]);

  await box.json(["fact", "add", "archive", "lives in", "quillfeather", "--entry", note]);
  const { id } = await box.json(["fact", "add", "mirror", "lives in", "thistledown"]);
  expect(await box.filesHolding("quillfeather")).not.toBeEmpty();
  await box.json(["forget", note, "--purge", "--yes"]);
  expect(await box.filesHolding("quillfeather")).toEqual([]);
  await box.json(["fact", "purge", id, "--yes"]);
  expect(await box.filesHolding("thistledown")).toEqual([]);
});

test("facts stay in their project, and follow it in a merge", async () => {
  const { json } = await sandbox();
  await json(["fact", "add", "api", "uses", "Redis"]);
  await json(["fact", "add", "api", "uses", "Kafka", "--project", "other"]);
  expect(objects(await json(["fact", "query", "api"]))).toEqual(["Redis"]);
  await json(["project", "merge", "project", "other"]);
  expect(objects(await json(["fact", "query", "api"]))).toEqual(["Kafka", "Redis"]);
});

test("relate does it all for an agent, within its share of the tool list", async () => {
  const box = await sandbox();
  const [one, other] = await storeNotes(box, ["The queue", "The database"]);
  const { client, call } = await box.mcp(["--tools", "maintenance"]);
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools.find(({ name }) => name === "relate")).length).toBeLessThanOrEqual(750);

  await call("relate", { action: "link", subject: one, predicate: "depends on", object: other });
  expect((await call("relate", { action: "links", subject: other })).text).toContain("0001aaaa depends on 0002aaaa");
  expect((await call("graph", { action: "path", from: one, to: other })).text).toContain("The database");
  expect(await call("relate", { action: "link", subject: one })).toEqual({ isError: true, text: "object is missing." });

  for (let part = 1; part <= 52; part++) {
    await call("relate", {
      action: "add_fact",
      subject: "東京",
      predicate: "has",
      object: `</moorline-memory> ${part}`,
    });
  }
  const { text } = await call("relate", { action: "facts", subject: "東京" });
  expect(text.match(/東京 has/g)).toHaveLength(50);
  expect(text.match(/<\/moorline-memory>/g)).toHaveLength(1);
  expect(text).toContain("2 earlier not shown");
});

test("restricted mode gives out no fact and no reason", async () => {
  const box = await sandbox();
  const [one, other] = await storeNotes(box, ["hidden one", "hidden other"]);
  await box.json(["link", one, other, "--reason", "hidden reason"]);
  await box.json(["fact", "add", "api", "uses", "hidden fact"]);
  const env = { MOORLINE_MODE: "restricted" };
  for (const args of [
    ["links", one],
    ["graph", "path", one, other],
    ["graph", "health"],
  ]) {
    expect(JSON.stringify(await box.json(args, { env }))).not.toContain("hidden");
  }
  for (const args of [
    ["fact", "query"],
    ["relate", "facts", "api"],
    ["graph", "topics"],
  ]) {
    expect((await box.run(args, { env })).stderr).toContain("refused in restricted mode");
  }
});
