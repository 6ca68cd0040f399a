import { expect, test } from "bun:test";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "../../src/store/db/migrations.ts";
import { storePath } from "../../src/store/db/store.ts";
import { agent, PATIENT, said } from "../hooks/agent.ts";
import { EXECUTABLE, eventually, isRunning, sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { assertSound } from "./soundness.ts";
import { buildLater } from "./variants.ts";

const NOTE = "We chose Postgres over MongoDB";
const FIXTURES = join(import.meta.dir, "../fixtures/stores");

test("an upgrade under a running server and worker loses no save, and the server asks to be restarted", async () => {
  const executable = join(tempFolder(), "moorline");
  cpSync(EXECUTABLE, executable);
  const later = await buildLater("99.0.0", "ALTER TABLE entries ADD COLUMN later TEXT", `${executable}.new`);
  const box = await sandbox({ model: true, executable, env: PATIENT });
  const old = await box.mcp();
  await old.call("remember", { text: NOTE });
  const { worker } = await box.json(["status", "--wait"]);
  const claude = agent(box, "claude");
  await claude.start();

  const acknowledged = [NOTE];
  async function saveUntilRefused() {
    for (let n = 0; ; n++) {
      const { text, isError } = await old.call("remember", { text: `racer${n}` });
      if (isError) return text;
      acknowledged.push(`racer${n}`);
      await Bun.sleep(20);
    }
  }
  const refusal = saveUntilRefused();
  renameSync(later, executable);
  // Hooks never migrate, and may well be the first of the new version to run.
  claude.now().user("Ship on Fridays.").assistant("Noted.");
  await claude.fire("Stop");

  expect(await refusal).toMatch(/newer Moorline.*restart/);
  await eventually(() => !isRunning(worker.pid));
  expect((await box.json(["status", "--wait"])).worker.version).toBe("99.0.0");
  expect(said(box)).toEqual(["user: Ship on Fridays.", "assistant: Noted."]);
  expect((await (await box.mcp()).call("search", { query: "which database?" })).text).toContain(NOTE);
  expect(readdirSync(join(box.home, "backups"))).toEqual([`schema-${MIGRATIONS.length}.sqlite3`]);
  assertSound(box, acknowledged);
});

test.each(readdirSync(FIXTURES))("the store that version %s wrote still holds all that it held", async (version) => {
  const box = await sandbox();
  mkdirSync(box.home, { mode: 0o700 });
  writeFileSync(storePath(box.home), Bun.zstdDecompressSync(readFileSync(join(FIXTURES, version, "store.zst"))));
  const records = (lines: string) =>
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  const { stdout } = await box.run(["export", "--all"]);
  expect(records(stdout)).toMatchObject(records(readFileSync(join(FIXTURES, version, "export.jsonl"), "utf8")));
  const advice = "If a migration that was never released has changed, run `bun scripts/store-fixture.ts`.";
  expect(await box.run(["repair"]), advice).toMatchObject({ code: 0, stdout: expect.stringContaining("is sound") });
  expect(await box.found("rounded", ["--all-projects", "--in", "notes"])).toContainEqual(
    expect.stringContaining("`total`"),
  );
  expect(await box.found("Fridays", ["--all-projects", "--in", "sessions"])).toContain("We ship on Fridays.");
  await box.json(["remember", "written after the upgrade"]);
  assertSound(box, ["written after the upgrade"]);
});
