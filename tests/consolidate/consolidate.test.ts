import { expect, test } from "bun:test";
import { fakeProvider, remember, userOf } from "../llm/servers.ts";
import { sandbox } from "../support/sandbox.ts";

const standing = (user) => user.sql("SELECT text FROM entries WHERE state = 'active' ORDER BY text").flat();

async function rememberAll(user, texts: string[]) {
  const ids = [];
  for (const text of texts) ids.push(await remember(user, text));
  return ids;
}

test("with no model it offers duplicates and graph repairs, and leaves the rest open", async () => {
  const user = await sandbox();
  const twins = ["We deploy from tags, never from branches.", "We deploy from tags, never from branches"];
  const ports = ["The API listens on port 8080.", "The API listens on port 9090."];
  const [, , older, newer, retired] = await rememberAll(user, [...twins, ...ports, "Gone."]);
  await user.json(["forget", retired]);
  user.sql("INSERT OR REPLACE INTO auto_links VALUES (5, 1, 0.5, 1)");
  const { stdout } = await user.run(["consolidate"]);
  expect(stdout).toMatch(/supersede.*\n {2}\w+ We deploy.*\n- \w+ We deploy.*\n\nrepair Delete 1 automatic link/);
  expect(stdout).toContain(`${newer}, ${older}: they disagree`);
  expect(standing(user)).toHaveLength(4);
  expect(await user.json(["consolidate", "apply"])).toEqual({ steps: 1, links: 1, skipped: [] });
  expect(standing(user)).toEqual([...ports, twins[0]]);
  expect(await user.json(["consolidate", "status"])).toMatchObject({
    last_run: expect.any(String),
    applied: 1,
    open: [{}],
  });
});

test("merges, splits and supersessions are revisions, and undo takes them back", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "src/db.ts": "export const pool = 10;\n" });
  const texts = [
    "The pool is in src/db.ts.",
    "It holds 10 connections.",
    "Use pnpm. Lunch is at noon.",
    "CI is Travis.",
    "Builds run on Buildkite.",
  ];
  const [a, b, c, d, e] = await rememberAll(user, texts);
  const merged = "The pool in src/db.ts holds 10 connections.";
  const steps = [
    { kind: "merge", ids: [a, b], texts: [merged] },
    { kind: "split", ids: [c], texts: ["Use pnpm.", "Lunch is at noon."] },
    { kind: "supersede", ids: [e, d] },
  ];
  fake.script = [`Here you go:\n\`\`\`json\n${JSON.stringify({ steps })}\n\`\`\``];
  expect((await user.json(["consolidate", "--yes"])).applied.steps).toBe(3);
  expect(standing(user)).toEqual([texts[4], "Lunch is at noon.", merged, "Use pnpm."]);
  expect((await user.json(["get", a])).status).toBe("fresh");
  expect(await user.json(["consolidate", "undo"])).toEqual({ steps: 3, skipped: [] });
  expect(standing(user)).toEqual(texts.toSorted());
  expect((await user.run(["consolidate", "undo"])).stderr).toContain("no consolidation to undo");
});

test("it leaves linked, ambiguous and stale notes alone, and refuses a lossy merge", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "src/db.ts": "export const pool = 1;\n" });
  const texts = [
    "Apples.",
    "Bread.",
    "Cheese.",
    "Dates.",
    "Eggs.",
    "Figs cost 3.",
    "Grapes.",
    "Ham is in src/db.ts.",
    "Ice.",
    "Jam.",
  ];
  const [a, b, c, d, e, f, g, h, i, j] = await rememberAll(user, texts);
  await user.json(["link", a, b]);
  user.git(["rm", "-q", "src/db.ts"]);
  const steps = [
    { kind: "supersede", ids: [j, a] },
    { kind: "supersede", ids: [c, d] },
    { kind: "supersede", ids: [e, d] },
    { kind: "merge", ids: [f, g], texts: ["Figs and grapes."] },
    { kind: "merge", ids: [h, i], texts: ["Ham and ice are in src/db.ts."] },
  ];
  fake.script = [{ steps }];
  const { open } = await user.json(["consolidate", "--yes"]);
  expect(open.map(({ reason }) => reason).join()).toMatch(/more than one way.*more than one way.*lost.*contradicted/);
  expect(fake.heard[0].prompt).not.toContain("Apples");
  expect(standing(user)).toEqual(texts);
  expect(user.sql("SELECT count(*) FROM links WHERE NOT removed")).toEqual([[1]]);
});

test("a later edit wins over a plan and over an undo, and a purge reaches a waiting plan", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  const [a, b] = await rememberAll(user, ["Apples.", "Okapi."]);
  fake.otherwise = () => ({ steps: [{ kind: "merge", ids: [a, b], texts: ["Apples and okapi."] }] });
  await user.json(["consolidate"]);
  await user.json(["revise", a, "Green apples."]);
  expect(await user.json(["consolidate", "apply"])).toMatchObject({ steps: 0, skipped: [{}] });
  await user.json(["consolidate", "--yes"]);
  await user.json(["revise", a, "Red apples."]);
  expect(await user.json(["consolidate", "undo"])).toMatchObject({ steps: 0, skipped: [{}] });
  expect(standing(user)).toEqual(["Red apples."]);

  await user.json(["restore", b]);
  await user.json(["consolidate"]);
  await user.json(["forget", b, "--purge", "--yes"]);
  expect(await user.filesHolding("Okapi.")).toEqual([]);
});
