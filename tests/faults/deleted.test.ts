import { expect, test } from "bun:test";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { storePath } from "../../src/store/db/store.ts";
import { agent, CLIENTS, PATIENT, said, settle } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { assertSound } from "./soundness.ts";

const NOTE = "Invoices are kept in PostgreSQL.";

/** The store is deleted under a running server, and its log is left behind. */
async function afterDeletion() {
  const box = await sandbox({ env: PATIENT });
  const { call } = await box.mcp();
  await call("remember", { text: NOTE });
  const backup = basename((await box.json(["backup", "--rotate"])).path);
  await call("remember", { text: "Saved after the backup." });
  rmSync(storePath(box.home));
  return { box, call, backup, advice: expect.stringContaining(`moorline backup restore ${backup}`) };
}

test("no command, server or worker makes an empty store beside backups, and each names the way back", async () => {
  const { box, call, backup, advice } = await afterDeletion();
  const backups = readdirSync(join(box.home, "backups"));
  const setup = ["setup", "--yes", "--no-model", "--client", "none"];
  for (const args of [["search", "invoices"], ["remember", "no"], ["status"], ["worker"], ["repair", "--yes"], setup]) {
    expect({ args, ...(await box.run(args)) }).toMatchObject({ code: 1, stderr: advice });
  }
  expect(await call("search", { query: "invoices" })).toEqual({ isError: true, text: advice });
  expect(await call("remember", { text: "no" })).toEqual({ isError: true, text: advice });
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: advice });
  expect((await box.json(["backup", "list"])).backups).toHaveLength(1);
  expect(existsSync(storePath(box.home))).toBe(false);

  expect(await box.json(["backup", "restore", backup])).toMatchObject({ entries: 1, kept: null });
  expect((await call("remember", { text: "later" })).isError).toBe(false);
  assertSound(box, [NOTE, "later"]);
  expect(readdirSync(join(box.home, "backups"))).toEqual(backups);
});

test.each(CLIENTS)(
  "a hook of %s has the agent tell the user, once, and its turn is read after a restore",
  async (client) => {
    const { box, backup, advice } = await afterDeletion();
    const talk = agent(box, client);
    expect(await talk.start()).toEqual(advice);
    expect(await talk.prompt("Ship on Fridays.")).toBe("");
    await talk.fire("Stop");
    expect(existsSync(storePath(box.home))).toBe(false);

    await box.json(["backup", "restore", backup]);
    await settle(box);
    expect(said(box)).toEqual(["user: Ship on Fridays."]);
  },
);

test("moving the backups away starts afresh", async () => {
  const { box, call } = await afterDeletion();
  renameSync(join(box.home, "backups"), join(box.root, "old-backups"));
  await box.json(["remember", "a new start"]);
  await call("remember", { text: "a second note" });
  expect(box.sql("SELECT text FROM entries").flat()).toEqual(["a new start", "a second note"]);
  assertSound(box);
});
