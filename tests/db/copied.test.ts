// A store that was copied from Linux without its log. Apple's SQLite cannot open such a file read-only as it is.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { openStore, storePath } from "../../src/store/db/store.ts";
import { saveNote } from "../../src/store/entries/save.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

function copyInWalMode(copy: string) {
  const home = tempFolder();
  {
    using store = openStore(home, "write");
    saveNote(store, { project: 0, text: "from Linux" });
  }
  {
    using db = new Database(storePath(home));
    db.run("PRAGMA journal_mode = WAL; PRAGMA wal_checkpoint(TRUNCATE)");
  }
  copyFileSync(storePath(home), copy);
  return copy;
}

test("a hook can read it", () => {
  const home = tempFolder("odd ?#% name");
  copyInWalMode(storePath(home));
  using store = openStore(home, "peek");
  expect(store.column("SELECT text FROM entries")).toEqual(["from Linux"]);
});

test("repair finds it sound", async () => {
  const box = await sandbox();
  mkdirSync(box.home);
  copyInWalMode(storePath(box.home));
  expect(await box.run(["repair"])).toMatchObject({ code: 0, stdout: expect.stringContaining("is sound") });
});

test("it can be restored as a backup", async () => {
  const box = await sandbox();
  await box.json(["backup", "restore", copyInWalMode(join(box.root, "copy.sqlite3"))]);
  expect(await box.found("Linux")).toEqual(["from Linux"]);
});
