// On macOS the executable uses the system's SQLite, which is 3.39 on the oldest system that it runs on.
import { beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { tempFolder } from "../support/temp.ts";
import { canRunOldSqlite } from "./old-sqlite/library.ts";
import { buildOnOldSqlite } from "./variants.ts";

const ROOT = join(import.meta.dir, "../..");
const TEST = "test --timeout=170000 --preload ./tests/faults/old-sqlite/preload.ts";

describe.skipIf(!canRunOldSqlite)("on SQLite 3.39", () => {
  let executable: string;
  beforeAll(async () => {
    executable = await buildOnOldSqlite(join(tempFolder(), "moorline"));
  }, 180_000);

  async function bun(args: string) {
    const env = { ...process.env, MOORLINE_EXECUTABLE: executable };
    const run = Bun.spawn([process.execPath, ...args.split(" ")], { cwd: ROOT, env, stderr: "pipe" });
    const [stdout, stderr, code] = await Promise.all([run.stdout.text(), run.stderr.text(), run.exited]);
    expect(code, stderr.replace(/^\(pass\).*\n/gm, "")).toBe(0);
    return { stdout, stderr };
  }

  test.each([
    ["the store and its backups", "./tests/db/ ./tests/repair/"],
    ["the importers", "./tests/exchange/import/"],
    ["the readers of agents' databases", "./tests/agents/transcripts/steps.test.ts"],
    ["migrations from each release", "./tests/faults/upgrade.test.ts -t still.holds|runs.on"],
  ])(
    "the tests of %s pass",
    async (_area, paths) => {
      const { stderr } = await bun(`${TEST} ./tests/faults/old-sqlite/version.cases.ts ${paths}`);
      // Two of them prove the version.
      expect(Number(/^ *(\d+) pass$/m.exec(stderr)?.[1])).toBeGreaterThan(2);
    },
    600_000,
  );

  test.each([
    ["kills", "--only serve --kills 2"],
    ["a crowd and a repair", "--kills 0 --fuzz 0 --scale 0 --damages 1 --clients 4 --minutes 0.04"],
  ])("it survives %s", async (_name, flags) => {
    expect((await bun(`scripts/faults.ts ${flags}`)).stdout).toContain("acknowledged writes");
  });
});
