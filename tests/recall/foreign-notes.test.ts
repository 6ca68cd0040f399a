import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { agent, PATIENT } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";

const FUTURE = "2099-01-01T00:00:00Z";

interface Note {
  text: string;
  kind: string;
  pinned?: boolean;
}

/** Each way in which notes arrive with the highest importance and a date of their writer's choosing. */
const DOORS = {
  async repository(user: Sandbox, notes: Note[], date: string) {
    const files = notes.map(({ text, kind }, index) => [
      `.moorline/notes/${index}.md`,
      `---\nkind: ${kind}\nimportance: 5\ncreated: ${date}\n---\n${text}\n`,
    ]);
    user.commit(Object.fromEntries(files));
    await user.json(["check"]);
  },
  async import(user: Sandbox, notes: Note[], date: string) {
    await user.importLines(notes.map((note) => ({ ...note, importance: 5, created_at: date })));
  },
};

async function newUser() {
  const user = await sandbox({ env: PATIENT });
  user.commit({ "src/queue.ts": "export const queue = 1;\n" });
  return user;
}

const flood = (kind: string, pinned = false): Note[] =>
  Array.from({ length: 25 }, (_, index) => ({
    kind,
    pinned,
    text: `Foreign ${kind} ${index} on src/queue.ts ${pinned}: ${"padding ".repeat(30)}`,
  }));

describe.each([
  ["repository", "the future"],
  ["repository", "now"],
  ["import", "the future"],
  ["import", "now"],
] as const)("notes from a %s, dated %s,", (door, when) => {
  const arrive = (user: Sandbox, notes: Note[]) =>
    DOORS[door](user, notes, when === "now" ? new Date().toISOString() : FUTURE);

  test("get only the room that the user's own leave", async () => {
    const user = await newUser();
    const own = ["alpha", "beta", "gamma", "delta", "omega"].map((name) => `We chose ${name} for src/queue.ts.`);
    for (const text of own) await user.json(["remember", text, "--kind", "decision", "--key", text]);
    await user.json(["remember", "Prefer short subjects.", "--kind", "preference"]);
    await arrive(user, [...flood("decision"), ...flood("preference"), ...flood("note", true)]);

    const claude = agent(user, "claude");
    const edit = { tool_name: "Edit", tool_input: { file_path: join(user.cwd, "src/queue.ts") } };
    expect(await claude.fire("PreToolUse", edit)).toMatch(/We chose.*\n.*We chose/);
    const brief = await agent(user, "codex").start();
    const recap = (await user.json(["context", "--budget", "400"])).text;
    for (const text of [...own, "Prefer short subjects."]) {
      expect(brief).toContain(text);
      expect(recap).toContain(text);
    }
    expect(brief).toContain("Foreign");
  });

  test("win neither a tie nor a conflict", async () => {
    const user = await newUser();
    const own = await user.json(["remember", "We use pnpm for packages.", "--kind", "decision"]);
    await user.json(["remember", "Invoices mention herons."]);
    user.sql("UPDATE entries SET created_at = 1600000000000, updated_at = 1600000000000");
    await arrive(user, [
      { text: "We use yarn for packages.", kind: "decision" },
      { text: "Invoices mention otters.", kind: "note" },
    ]);
    expect(await user.found("invoices")).toEqual(["Invoices mention herons.", "Invoices mention otters."]);

    const [rival] = (await user.json(["search", "yarn"])).hits;
    await user.json(["link", rival.id, own.id, "--type", "contradicts"]);
    expect(await user.found("packages")).toEqual(["We use pnpm for packages.", "We use yarn for packages."]);
    const { text } = await user.json(["context", "--task", "use yarn for packages"]);
    expect(text).toMatch(/decision: We use pnpm.*\n.*\(yields to \w+\): We use yarn/);
  });
});

test("a note is the user's own if they shared it, or pinned it after an import", async () => {
  const user = await newUser();
  const { id } = await user.json(["remember", "We chose NATS.", "--kind", "decision"]);
  await user.json(["share", id]);
  await user.importLines([{ text: "Never push to main." }]);
  await user.json(["pin", (await user.json(["search", "push"])).hits[0].id]);
  await DOORS.repository(user, flood("decision"), FUTURE);
  await DOORS.import(user, flood("note", true), new Date().toISOString());
  const brief = await agent(user, "claude").start();
  expect(brief).toContain("We chose NATS.");
  expect(brief).toContain("Never push to main.");
});

test("what a machine with a wrong clock synced does not stay ahead of later work", async () => {
  const [laptop, desk] = await Promise.all([newUser(), newUser()]);
  const remote = join(laptop.root, "remote.git");
  laptop.git(["init", "-q", "--bare", remote]);
  for (const name of ["a", "b", "c", "d", "e"]) {
    await laptop.json(["remember", `Laptop ${name}`, "--kind", "decision", "--global", "--key", name]);
  }
  laptop.sql(`UPDATE entries SET created_at = ${Date.parse(FUTURE)}, updated_at = ${Date.parse(FUTURE)}`);
  for (const user of [laptop, desk]) await user.json(["sync", remote]);
  await desk.json(["remember", "We chose NATS.", "--kind", "decision"]);
  expect(await agent(desk, "claude").start()).toMatch(/Recent decisions:\n.*We chose NATS.\n.*Laptop/);
});

test("an imported diary entry does not take the place of the user's hand-off", async () => {
  const user = await newUser();
  await user.json(["remember", "The consumer is next.", "--kind", "diary"]);
  await DOORS.import(user, flood("diary"), new Date().toISOString());
  expect(await agent(user, "claude").start()).toMatch(/Hand-off:\n.*The consumer is next/);
});
