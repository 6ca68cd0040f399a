// Goes with every run on the old SQLite, so that none can pass on Bun's own.
import { expect, test } from "bun:test";
import { openStore } from "../../../src/store/db/store.ts";
import { sandbox } from "../../support/sandbox.ts";
import { tempFolder } from "../../support/temp.ts";

test("the source runs on SQLite 3.39, with a rollback journal", () => {
  using store = openStore(tempFolder(), "write");
  expect(store.rows("SELECT sqlite_version(), * FROM pragma_journal_mode")).toEqual([["3.39.4", "truncate"]]);
});

test("the executable runs on SQLite 3.39, with a rollback journal", async () => {
  const box = await sandbox();
  await box.json(["remember", "anything"]);
  expect((await box.run(["doctor"])).stdout).toContain("SQLite 3.39.4, rollback journal");
});
