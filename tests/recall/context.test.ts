import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const FILLER = "Nothing else about it is of much interest to anyone. ".repeat(12);

async function project() {
  const box = await sandbox();
  await box.importLines([
    { text: "Refunds go through the ledger, never straight to Stripe.", kind: "decision", created_at: "2025-04-01" },
    ...Array.from({ length: 12 }, (_, index) => ({
      text: `Refunds in region ${"abcdefghijkl"[index].repeat(4)} vary. ${FILLER}`,
    })),
    { text: "Thumbnails are made by libvips.", importance: 5 },
    { text: "Send refunds straight to Stripe.", session: "s", speaker: "user", created_at: "2025-03-01" },
    { text: "Stopped halfway through the avatar upload.", kind: "diary" },
  ]);
  return box;
}

test("a pack has decisions, notes and past work on the task, and marks what a decision overtook", async () => {
  const { text, mode, items, cut } = await (await project()).json([
    "context",
    "--task",
    "add partial refunds",
    "--budget",
    "9000",
  ]);
  expect([mode, cut, items.length]).toEqual(["focused", [], 14]);
  const decision = /## Decisions\n\[(\w{8})\] decision: Refunds go through the ledger/.exec(text)?.[1];
  expect(text).toContain(`2025-03-01 (see newer ${decision}) user: Send refunds`);
  expect(text).not.toMatch(/Thumbnails|avatar/);
});

test("what is printed or sent over MCP keeps to the budget, in each way of giving it", async () => {
  const box = await project();
  const { call, client } = await box.mcp();
  const budgets = [
    [{ budget: 50 }, 200],
    [{ budget: 500 }, 2000],
    [{ chars: 700 }, 700],
    [{ window: 8000, reserve_prompt: 3700 }, 1200],
  ];
  for (const [input, bytes] of budgets) {
    const flags = Object.entries(input).flatMap(([name, value]) => [`--${name.replace("_", "-")}`, String(value)]);
    const { stdout } = await box.run(["context", "--task", "refunds", ...flags]);
    expect(stdout.length).toBeLessThanOrEqual(bytes);
    expect(stdout).toMatch(/Cut: .* About \d+ of \d+ (tokens|characters)\.\n$/);
    expect((await call("context", { task: "refunds", ...input })).text).toBe(stdout.trimEnd());
  }
  const tool = (await client.listTools()).tools.find(({ name }) => name === "context");
  expect(JSON.stringify(tool).length).toBeLessThanOrEqual(700);
  expect(await box.run(["context", "--budget", "3"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("at least 50"),
  });
});

test("with no task it is a recap, and a miss falls back on the key notes and says so", async () => {
  const box = await project();
  const recap = await box.json(["context", "--budget", "200"]);
  expect(recap.mode).toBe("recap");
  expect(recap.text).toMatch(/through the ledger.*libvips.*avatar upload/s);
  const missed = await box.json(["context", "--task", "kubernetes ingress", "--budget", "200"]);
  expect(missed.mode).toBe("fallback");
  expect(missed.text).toMatch(/libvips.*Nothing matched, so these are the key notes/s);
  expect((await (await sandbox()).run(["context"])).stdout).toContain("no notes or diary entries");
});

test("--file favours notes on the file, then on its import neighbours, with their verdicts", async () => {
  const box = await sandbox();
  box.commit({ "src/a.ts": 'import "./b.ts";\n', "src/b.ts": "export {};\n", "src/c.ts": "export {};\n" });
  await box.json(["index", "--wait"]);
  const ids = [];
  for (const [text, file] of [
    ["Unrelated.", "c"],
    ["Keep it pure.", "b"],
    ["Order matters.", "a"],
  ]) {
    ids.unshift((await box.json(["remember", text, "--file", `src/${file}.ts`])).id);
  }
  const shown = async (file, cwd) => (await box.json(["context", "--file", file], { cwd })).items.map(({ id }) => id);
  expect(await shown("src/a.ts")).toEqual([ids[0], ids[1]]);
  expect(await shown("b.ts", join(box.cwd, "src"))).toEqual([ids[1], ids[0]]);
  rmSync(join(box.cwd, "src/b.ts"));
  expect((await box.run(["context", "--file", "src/a.ts"])).stdout).toMatch(/\(CONTRADICTED: .*\): Keep it pure/);
});

test("--area leads with the map and its state, or asks for a scout", async () => {
  const box = await sandbox();
  box.commit({ "billing/invoice.py": "total = 1\n" });
  const pack = async () => (await box.json(["context", "--area", "billing"])).text;
  expect(await pack()).toContain("SCOUT REQUIRED");
  await box.json(["remember", "Totals are summed in one place.", "--area", "billing"]);
  expect((await pack()).match(/FRESH|Totals are summed/g)).toEqual(["FRESH", "Totals are summed"]);
  writeFiles(box.cwd, { "billing/invoice.py": "total = 2\n" });
  expect(await pack()).toMatch(/STALE\s+Changed: billing\/invoice.py/);
});

test("facts about names in the task are included", async () => {
  const box = await sandbox();
  await box.json(["fact", "add", "billing-api", "runs_on", "Fargate"]);
  const { text, mode } = await box.json(["context", "--task", "scale billing-api up"]);
  expect([mode, text]).toEqual(["focused", expect.stringContaining("## Facts\n- billing-api runs on Fargate")]);
});

test("restricted mode refuses a pack, and read-only mode gives one", async () => {
  const box = await project();
  const inMode = (mode) => box.run(["context", "--task", "refunds"], { env: { MOORLINE_MODE: mode } });
  expect(await inMode("restricted")).toMatchObject({ code: 1, stdout: "" });
  expect((await inMode("read-only")).stdout).toContain("through the ledger");
});
