// Anchors that an earlier version wrote, which knew only paths, symbols and versions.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { contentHash } from "../../src/base/ids.ts";
import { project } from "./project.ts";

const config = (timeout: number) => ({ "config.yml": `server:\n  timeout: ${timeout}\n` });
const pathClaim = (timeout: number) => ({
  kind: "path",
  cited: "config.yml",
  targets: [{ path: "config.yml", hash: contentHash(config(timeout)["config.yml"]) }],
});

/** Makes the store as it was before migration 17, with the same claims for every note. */
function downgrade(home: string, claims: object[]) {
  using db = new Database(join(home, "memory.sqlite3"));
  const trigger = db.query("SELECT sql FROM sqlite_schema WHERE name = 'undated_notes_stay_unchecked'").get().sql;
  db.run("PRAGMA busy_timeout = 30000; DROP TRIGGER undated_notes_stay_unchecked");
  db.run("DROP TABLE vector_signs; DROP INDEX entries_preferred");
  db.run("UPDATE anchors SET claims = ?", [JSON.stringify(claims)]);
  db.run(
    `ALTER TABLE anchors DROP COLUMN is_outdated; ${trigger.replace("'[]', 0", "'[]'")}; PRAGMA user_version = 16`,
  );
}

test("stored notes gain their lines in the background, from the commit that they were written on", async () => {
  const { save, commit, home, json, sql, verdict } = await project(config(30));
  const wasTrue = await save("The server's timeout is 30 seconds");
  const wasFalse = await save("The timeout of the server is 90 seconds");
  downgrade(home, []);
  commit(config(90));
  await json(["drain"]);
  expect(sql("SELECT count(*) FROM anchors WHERE is_outdated")).toEqual([[0]]);
  expect(await verdict(wasTrue)).toBe("contradicted: timeout in config.yml is now 90, was 30");
  expect(await verdict(wasFalse)).toStartWith("unchecked");
});

test("a note that was saved just before its commit is read at that commit", async () => {
  const { save, write, commit, home, verdict } = await project(config(30));
  write(config(45));
  const id = await save("The timeout in config.yml is 45 seconds");
  downgrade(home, [pathClaim(45)]);
  commit({});
  commit(config(90));
  expect(await verdict(id)).toBe("contradicted: timeout in config.yml is now 90, was 45");
});

test("a shared note gains its lines, and its file stays as it is", async () => {
  const { save, json, commit, git, cwd, run } = await project(config(30));
  await json(["share", await save("The timeout in config.yml is 30 seconds")]);
  const [path] = await Array.fromAsync(new Bun.Glob(".moorline/notes/*.md").scan({ cwd, dot: true }));
  const written = await Bun.file(join(cwd, path)).text();
  const old = written.replace(/^claims:.*\n(?:[ -]+ .*\n)*/m, `claims: ${JSON.stringify([pathClaim(30)])}\n`);
  expect(old).not.toContain("lines");
  commit({ [path]: old, ...config(90) });
  const { code, stdout } = await run(["check"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("timeout in config.yml is now 90, was 30")]);
  expect(git(["status", "--short"])).toBe("");
});
