import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import { emptyLog } from "../../src/store/db/empty-log.ts";
import { writeMeta } from "../../src/store/db/meta.ts";
import { openStore } from "../../src/store/db/store.ts";
import { eventually } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

test("the log is emptied although another process is in the middle of a checkpoint", async () => {
  using store = openStore(tempFolder(), "write");
  store.db.run("PRAGMA journal_mode = WAL");
  const other = (steps: string) => {
    const open = `const db = new (require("bun:sqlite").Database)(${JSON.stringify(store.path)});`;
    return Bun.spawn([process.execPath, "-e", `${open} db.run("PRAGMA busy_timeout = 60000"); ${steps}`], {
      stdin: "pipe",
    });
  };
  store.write(() => writeMeta(store, "device", "one"));
  await using reader = other(
    'db.run("BEGIN; SELECT * FROM meta"); console.log(1); await Bun.stdin.text(); await Bun.sleep(300);',
  );
  await reader.stdout.getReader().read();
  // This one waits for the reader, and holds the lock on checkpoints meanwhile.
  await using _waiting = other('while (db.query("PRAGMA wal_checkpoint(RESTART)").get().busy);');
  await eventually(() => store.get("PRAGMA wal_checkpoint(PASSIVE)").log === -1);

  await reader.stdin.end();
  expect(emptyLog(store)).toBe(true);
  expect(statSync(`${store.path}-wal`).size).toBe(0);
});
