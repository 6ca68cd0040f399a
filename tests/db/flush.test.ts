import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../src/store/db/store.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

test("a connection that writes asks macOS for a full flush, also after a write that does not wait", () => {
  using store = openStore(tempFolder(), "write");
  store.writeDerived(() => store.run("DELETE FROM jobs"));
  const pragmas = ["fullfsync", "checkpoint_fullfsync", "synchronous"];
  expect(pragmas.map((name) => store.value(`PRAGMA ${name}`))).toEqual([1, 1, 2]);
});

test.skipIf(!Bun.which("strace"))("SQLite flushes the drive before a backup gets its name, and after", async () => {
  const box = await sandbox();
  await box.json(["remember", "kept"]);
  const log = join(box.root, "calls");
  await box.run(["backup"], {}, ["strace", "-fy", "-o", log, "-e", "trace=/sync$|^rename"]);
  expect(readFileSync(log, "utf8")).toMatch(/copy>.*copy\.flush>.*rename.*backups>.*copy\.flush>/s);
});
