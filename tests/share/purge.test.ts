import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertSound } from "../faults/soundness.ts";
import { agent, holders, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const WORD = "zanzibarquux";

/** A note that was shared and committed, with a backup from before and one from after. */
async function sharedNote() {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "a.txt": "a" });
  const original = await box.json(["remember", `The codename is ${WORD}`, "--tag", "names"]);
  await box.json(["backup"]);
  const copy = await box.json(["share", original.id]);
  box.commit({});
  await box.json(["backup"]);
  const purge = (...target: string[]) => box.run(["forget", ...target, "--purge", "--yes"]);
  return { ...box, ids: { original: original.id, copy: copy.id }, file: join(box.cwd, copy.path), purge };
}

test("while the file exists, a purge by any route is refused and names it", async () => {
  const { ids, file, purge, found } = await sharedNote();
  for (const target of [[ids.original], [ids.copy], ["--tag", "names"]]) {
    expect(await purge(...target)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(file) });
  }
  expect(await found(WORD, ["--archived"])).toHaveLength(2);
});

test.each(["original", "copy"])(
  "once the file is gone, a purge of the %s reaches both, and the backups",
  async (which) => {
    const box = await sharedNote();
    rmSync(box.file);
    expect(await box.found(WORD)).toEqual([]);
    expect(await box.purge(box.ids[which])).toMatchObject({ code: 0 });
    expect(await holders(box, WORD)).toEqual([]);
    expect(readdirSync(join(box.home, "backups"))).toHaveLength(2);

    box.git(["restore", "."]);
    expect(await box.found(WORD, ["--archived"])).toEqual([]);
    expect(await holders(box, `codename is ${WORD}`)).toEqual([]);
    assertSound(box, []);
  },
);

test("a file in another worktree is named too, also if it was never read there", async () => {
  const box = await sharedNote();
  const tree = join(box.root, "tree");
  box.git(["worktree", "add", "-q", tree]);
  rmSync(box.file);
  expect((await box.purge(box.ids.original)).stderr).toContain(box.file.replace(box.cwd, tree));
});

test("a teammate's note whose file was deleted is purged from the backups by its id", async () => {
  const box = await sandbox();
  writeFiles(box.cwd, { ".moorline/name.md": `The codename is ${WORD}` });
  const [{ id }] = (await box.json(["list"])).entries;
  await box.json(["backup"]);
  rmSync(join(box.cwd, ".moorline/name.md"));
  expect(await box.found(WORD)).toEqual([]);
  await box.json(["forget", id, "--purge", "--yes"]);
  expect(await holders(box, WORD)).toEqual([]);

  writeFiles(box.cwd, { ".moorline/name.md": "The codename is public now" });
  expect(await box.found("codename")).toEqual(["The codename is public now"]);
});

test("a purge after unshare reaches the copy in the backups", async () => {
  const box = await sharedNote();
  await box.json(["unshare", box.ids.copy]);
  expect(await box.purge(box.ids.original)).toMatchObject({ code: 0 });
  expect(await holders(box, WORD)).toEqual([]);
});

test("a purge reaches the conversation in which an agent saved and recalled the note", async () => {
  const box = await sandbox({ env: PATIENT });
  const text = `The codename is ${WORD}`;
  const { id } = await box.json(["remember", text, "--pin"]);
  const claude = agent(box, "claude");
  claude.transcript.injected(await claude.start());
  await claude.prompt("Save the name.");
  claude
    .now()
    .mcp("moorline", "remember", { text }, `Saved ${id.slice(0, 8)}.`)
    .mcp("moorline", "get", { id }, text)
    .command(`moorline remember "${text}"`, `Saved ${id.slice(0, 8)}.`)
    .command("moorline search codename", text);
  await claude.stop("Saved.");
  await box.json(["forget", id, "--purge", "--yes"]);
  expect(await holders(box, WORD)).toEqual([]);
});

test("a backup that an earlier release made is kept, without the purged text", async () => {
  const box = await sandbox();
  const released = Bun.zstdDecompressSync(readFileSync(join(import.meta.dir, "../fixtures/stores/0.1.0/store.zst")));
  await box.json(["remember", "x"]);
  const { path } = await box.json(["backup"]);
  writeFileSync(path, released);
  await box.json(["backup", "restore", path]);
  const { id } = (await box.json(["search", "nightly"])).hits[0];
  await box.json(["forget", id, "--purge", "--yes"]);
  expect(await box.filesHolding("is done nightly")).toEqual([]);
  expect(readFileSync(path).includes("Staging runs 4.2")).toBe(true);
});
