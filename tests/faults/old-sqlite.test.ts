// On macOS the executable uses the system's SQLite, so there every test covers this.
import { beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { journalModeFor } from "../../src/store/db/store.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { buildOnSqlite } from "./variants.ts";

describe.skipIf(process.platform !== "linux")("on the system's older SQLite", () => {
  let executable: string;
  beforeAll(async () => {
    executable = await buildOnSqlite("libsqlite3.so.0", join(tempFolder(), "moorline"));
  }, 180_000);

  test("the store has the journal that suits that version, and searching by meaning loads no extension", async () => {
    const box = await sandbox({ executable, model: true });
    await box.json(["remember", "We chose Postgres", "--wait"]);
    expect(await box.found("which database?")).toEqual(["We chose Postgres"]);
    const [, version, journal] = /SQLite ([\d.]+), (\w+) journal/.exec((await box.run(["doctor"])).stdout) ?? [];
    expect(box.sql("SELECT sqlite_version()")).not.toEqual([[version]]);
    expect(journal).toBe(journalModeFor(version) === "wal" ? "wal" : "rollback");
  });

  test.each([
    ["kills", "--only serve --kills 2"],
    ["a crowd and a repair", "--kills 0 --fuzz 0 --scale 0 --damages 1 --clients 4 --minutes 0.04"],
  ])("it survives %s", async (_name, flags) => {
    const command = [process.execPath, join(import.meta.dir, "../../scripts/faults.ts"), ...flags.split(" ")];
    const run = Bun.spawn(command, { env: { ...process.env, MOORLINE_EXECUTABLE: executable }, stderr: "pipe" });
    const [stdout, stderr, code] = await Promise.all([run.stdout.text(), run.stderr.text(), run.exited]);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain("acknowledged writes");
  });
});
