import { expect, test } from "bun:test";
import { agent } from "../hooks/agent.ts";
import { fakeProvider, remember, userOf } from "../llm/servers.ts";

async function converse(user) {
  const claude = agent(user, "claude");
  await claude.start();
  await claude.turn("Always use tabs, and move the queue to the okapi table.");
  await claude.end();
  return claude.id;
}

test("choosing a model turns none of the smaller uses on", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  await remember(user, "The API listens on port 8080.");
  await remember(user, "The API listens on port 9090.");
  await converse(user);
  for (const command of ["search port --rerank", "conflicts", "check"]) await user.json(command.split(" "));
  expect(await user.json(["recap"])).toMatchObject({
    outcome: "evidence",
    problem: expect.stringContaining("llm_uses"),
  });
  expect(fake.heard).toEqual([]);
});

test("the gate allows, trims or rejects, and can neither move a note nor lose it", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "gate");
  const save = async (play, text: string, ...flags: string[]) => {
    fake.script = [play];
    return user.json(["get", await remember(user, text, ...flags)]);
  };
  const moving = { verdict: "allow", global: true, text: "Something else." };
  expect(await save(moving, "We use pnpm.")).toMatchObject({ text: "We use pnpm.", project: "project" });
  expect((await save({ verdict: "trim", keep: [2, 9] }, "Hello there! Deploy from tags. Bye.")).text).toBe(
    "Deploy from tags.",
  );
  expect((await save({ verdict: "trim", keep: [] }, "One. Two.")).text).toBe("One. Two.");
  expect((await save(fake.failure(401, "Down."), "Kept in an outage.")).text).toBe("Kept in an outage.");
  expect((await save("Sure, why not", "Kept after nonsense.")).text).toBe("Kept after nonsense.");
  const rejection = { verdict: "reject", reason: "Chatter" };
  await expect(save(rejection, "Working on it.")).rejects.toThrow("Chatter");
  expect(await user.found("working")).toEqual([]);
  expect((await save(rejection, "Working on it.", "--no-gate")).text).toBe("Working on it.");
});

test("an ended conversation gets a narrative beside its ledger, and proposals that wait for review", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "narrative, distil, preferences");
  fake.otherwise = () => ({
    narrative: "The queue moved to the okapi table.",
    notes: [
      { kind: "decision", text: "The queue lives in Postgres." },
      { kind: "gotcha", text: "The okapi table is slow." },
    ],
    preferences: [
      { text: "Indent with tabs.", quote: "Always use tabs" },
      { text: "Likes Perl.", quote: "I love Perl" },
    ],
  });
  const id = await converse(user);
  expect(fake.heard).toHaveLength(1);
  const shown = await user.json(["sessions", "show", id]);
  expect(shown.ledger.text).toContain("Goal: Always use tabs");
  expect(shown.narrative.text).toContain("okapi");

  const proposed = async () => (await user.json(["review"])).proposed;
  const [decision, gotcha, preference, ...others] = await proposed();
  expect([preference.text, others]).toEqual(["Indent with tabs.", []]);
  expect(await user.found("Postgres")).toEqual([]);
  await user.json(["proposal", "accept", decision.id.slice(0, 8)]);
  await user.json(["proposal", "reject", preference.id]);
  expect(await user.found("Postgres")).toEqual([decision.text]);
  await user.json(["sessions", "distil", id]);
  expect(await proposed()).toEqual([gotcha]);
  expect((await user.run(["review"], { env: { MOORLINE_MODE: "restricted" } })).stdout).not.toContain("okapi");

  await user.json(["forget", shown.turns[0].id, "--purge", "--yes"]);
  expect(await user.filesHolding("okapi")).toEqual([]);
});

test("a verdict on a conflict is asked for once, and settles nothing", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "verdicts");
  await remember(user, "The API listens on port 8080.");
  await remember(user, "The API listens on port 9090.");
  fake.script = [fake.failure(400, "Down."), { verdicts: [{ pair: 1, verdict: "compatible", reason: "Two ports." }] }];
  expect(await user.json(["conflicts"])).toMatchObject({ conflicts: [{}], problem: expect.stringContaining("Down.") });
  for (const command of ["conflicts", "conflicts", "review"]) {
    expect((await user.run([command])).stdout).toContain("a model says compatible: Two ports.");
  }
  expect(fake.heard).toHaveLength(2);
});

test("reranking reorders the top 20, and only under --rerank", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "rerank");
  await user.importLines(
    Array.from({ length: 25 }, (_, n) => ({ text: `Deploy ${`step${n} `.repeat(n + 1)}`, created_at: "2020-01-01" })),
  );
  const plain = await user.found("deploy", ["--limit", "25"]);
  expect(fake.heard).toEqual([]);
  fake.script = [{ order: [20, 3, 3, 21, -1] }, "No idea."];
  const expected = [plain[19], plain[2], ...plain.filter((_, index) => index !== 19 && index !== 2)];
  expect(await user.found("deploy", ["--limit", "25", "--rerank"])).toEqual(expected);
  expect(await user.found("deploy", ["--limit", "25", "--rerank"])).toEqual(plain);
});

test("a recap covers the project, or one note with its links", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "recap");
  const one = await remember(user, "We use pnpm.");
  const other = await remember(user, "Node must be recent.");
  await user.json(["link", one, other, "--type", "depends_on"]);
  fake.otherwise = () => `Tooling [${other}].`;
  for (const args of [[], [one]]) expect((await user.json(["recap", ...args])).outcome).toBe("answered");
  expect(fake.heard[1].prompt).toMatch(
    new RegExp(`We use pnpm.*Node must be recent. \\(${one} depends_on ${other}`, "s"),
  );
});

test("an audit's finding stays open until someone closes it", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "src/retry.ts": "export const TRIES = 5;\n", ".env": "PLAIN_SETTING=1\n" });
  const id = await remember(user, "src/retry.ts tries three times.", "--file", ".env");
  await remember(user, "We like short names.");
  const found = {
    findings: [
      { quote: "three times", problem: "It tries five times." },
      { quote: "never said", problem: "Made up." },
    ],
  };
  fake.script = [found, { findings: [] }, found];
  const audit = async () => (await user.json(["check", "--llm"])).findings;
  const [finding, ...others] = await audit();
  expect([finding.problem, others]).toEqual(["It tries five times.", []]);
  expect(fake.heard[0].prompt).toContain("TRIES = 5");
  expect(fake.heard[0].prompt).not.toContain("PLAIN_SETTING");
  await audit();
  expect(fake.heard).toHaveLength(1);

  await user.json(["revise", id, "src/retry.ts tries three times, slowly."]);
  expect(await audit()).toHaveLength(1);
  await user.json(["finding", "close", finding.id]);
  user.commit({ "src/retry.ts": "export const TRIES = 6;\n" });
  expect(await audit()).toEqual([]);
  expect(fake.heard).toHaveLength(3);
  await user.json(["forget", id, "--purge", "--yes"]);
  expect(await user.filesHolding("three times")).toEqual([]);
});
