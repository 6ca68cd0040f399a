import { expect, test } from "bun:test";
import { join } from "node:path";
import { EXECUTABLE, sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { ENGRAM } from "./schemas.ts";
import { change, database, fixture, texts } from "./support.ts";

const SETUP = ["setup", "--client", "none", "--no-model"];

test("setup offers a MemPalace that it finds, imports it only on a yes, and does not ask twice", async () => {
  const box = await sandbox();
  change(join(box.userHome, ".mempalace/palace/chroma.sqlite3"), fixture("mempalace-chroma.sql"));
  expect((await box.run([...SETUP, "--yes"])).stderr).toContain("moorline import --from mempalace");
  expect(texts(box)).toEqual([]);

  async function answer(key: string) {
    let screen = "";
    let hasAnswered = false;
    await using terminal = new Bun.Terminal({
      cols: 500,
      data(self, bytes) {
        screen += bytes.toString();
        if (hasAnswered || !screen.includes("Import it?")) return;
        hasAnswered = true;
        self.write(key);
      },
    });
    expect(await Bun.spawn([EXECUTABLE, ...SETUP], { cwd: box.cwd, env: box.env, terminal }).exited).toBe(0);
    return hasAnswered;
  }
  expect(await answer("\r")).toBe(true);
  expect(texts(box)).toEqual([]);
  expect(await answer("y")).toBe(true);
  expect(texts(box)).toContain("Tide readings are kept in Postgres, one partition a month.");
  expect(await answer("y")).toBe(false);
});

test("setup names every store that `import --list` finds", async () => {
  const box = await sandbox();
  database(join(box.userHome, ".engram/engram.db"), {}, ENGRAM);
  change(join(box.userHome, ".mem0/history.db"), fixture("mem0/history.sql"));
  writeFiles(box.userHome, JSON.parse(fixture("basic-memory/files.json")));
  writeFiles(box.userHome, { ".local/share/deja/notes.jsonl": fixture("deja-vu/notes.jsonl") });
  const { stderr } = await box.run([...SETUP, "--yes"]);
  expect(stderr.match(/(?<=import --from )[\w-]+/g)).toEqual(["engram", "mem0", "deja-vu", "basic-memory"]);
  expect(texts(box)).toEqual([]);
});
