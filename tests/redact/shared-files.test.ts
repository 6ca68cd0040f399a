import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";

const NOTES = [
  "password: Summer.Rain2024",
  "docker login -p Summer.Rain2024 -u ci",
  "postgres://app:Summer/Rain2024@db/app",
  "CREATE USER a IDENTIFIED BY 'Summer.Rain2024'",
  "Summer.Rain2024 is the admin password",
  "env: {name: DB_PASSWORD, value: Summer.Rain2024}",
];
const LEAK = /summer|rain2024/i;

function namesAndTexts(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), "utf8")}`);
}

test("a credential reaches no name, topic or tag of a shared file or a vault's page", async () => {
  const user = await sandbox();
  user.commit({ "README.md": "A project.\n" });
  for (const text of NOTES) {
    const { id } = await user.json(["remember", text, "--topic", text, "--tag", text]);
    await user.json(["share", id]);
  }
  await user.json(["export", "--vault", join(user.root, "vault")]);
  const shared = namesAndTexts(join(user.cwd, ".moorline", "notes"));
  expect(shared).toHaveLength(NOTES.length);
  expect([...shared, ...namesAndTexts(join(user.root, "vault"))].filter((text) => LEAK.test(text))).toEqual([]);
});

test.each([
  ["text", NOTES[0]],
  ["topic", NOTES[1]],
  ["tags", JSON.stringify([NOTES[2]])],
])("a note whose %s was stored unredacted is not shared", async (column, value) => {
  const user = await sandbox();
  user.commit({ "README.md": "A project.\n" });
  const { id } = await user.json(["remember", "Staging has a database of its own."]);
  user.sql(`UPDATE entries SET ${column} = '${value}'`);
  const { code, stderr } = await user.run(["share", id]);
  expect(code).not.toBe(0);
  expect(stderr).toContain("holds a secret");
  expect(readdirSync(user.cwd)).not.toContain(".moorline");
});
