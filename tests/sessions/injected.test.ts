import { describe, expect, test } from "bun:test";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { agent, holders, PATIENT, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

/** Starts a conversation, and gives a way to see later what its brief held. */
async function briefed(box: Sandbox, { hashes }: { hashes: boolean }) {
  const talk = agent(box, "claude");
  await talk.start();
  await settle(box);
  if (!hashes) box.sql("UPDATE injections SET hash = NULL");
  const show = ["sessions", "show", talk.id];
  return {
    text: async () => (await box.run(show)).stdout,
    given: async () => (await box.json(show)).injected[0]?.entries.map(({ wording, text }) => [wording, text]),
  };
}

describe.each([
  ["recorded with a hash", { hashes: true }, "not_kept"],
  ["recorded by the first release", { hashes: false }, "unknown"],
])("an injection %s", (_name, recording, lost) => {
  test("shows a note's wording of that time, until the note is purged", async () => {
    const box = await sandbox({ env: PATIENT });
    const { id } = await box.json(["remember", "Deploy on Monday", "--kind", "decision"]);
    await box.json(["revise", id, "Deploy on Tuesday"]);
    const brief = await briefed(box, recording);
    await box.json(["pin", id]);
    expect(await brief.given()).toEqual([["same", "Deploy on Tuesday"]]);

    await box.json(["revise", id, "Deploy on Friday"]);
    expect(await brief.given()).toEqual([["changed", "Deploy on Tuesday"]]);
    expect(await brief.text()).toMatch(/Deploy on Tuesday\n.*has changed since/);
    await box.json(["forget", id, "--purge", "--yes"]);
    expect([await brief.given(), await holders(box, "Tuesday")]).toEqual([undefined, []]);
  });

  test("does not pass off a rewritten ledger as the one that was given", async () => {
    const box = await sandbox({ env: PATIENT });
    const earlier = agent(box, "codex");
    await earlier.turn("Cap the retry delay.", "It is capped.");
    await earlier.end();
    const brief = await briefed(box, recording);
    expect(await brief.given()).toEqual([["same", expect.stringContaining("It is capped.")]]);

    await earlier.turn("Now remove the cap.", "It is removed.");
    expect(await brief.given()).toEqual([[lost, ""]]);
    expect(await brief.text()).toMatch(/wording that was injected (is not kept|was not recorded)/);
  });

  test("says when a shared note's file has changed or gone", async () => {
    const box = await sandbox({ env: PATIENT });
    box.commit({ ".moorline/tabs.md": "---\nkind: decision\n---\n\nWe indent with tabs.\n" });
    // A file is trusted to be unchanged only once it is two seconds old.
    await Bun.sleep(2100);
    await box.json(["list"]);
    const brief = await briefed(box, recording);
    expect(await brief.given()).toEqual([["same", "We indent with tabs."]]);

    appendFileSync(join(box.cwd, ".moorline/tabs.md"), "Except in YAML.\n");
    expect(await brief.given()).toEqual([[lost, ""]]);
    rmSync(join(box.cwd, ".moorline/tabs.md"));
    expect(await brief.text()).toContain("No longer stored: 1 entry.");
  });

  test("is not misled by an import that dates its change before the injection", async () => {
    const box = await sandbox({ env: PATIENT });
    const importAs = (text: string, updated: string) => {
      writeFiles(box.root, { "notes/day.md": `---\nkind: decision\nupdated: ${updated}\n---\n${text}` });
      return box.json(["import", join(box.root, "notes")]);
    };
    await importAs("Deploy on Monday", "2020-01-01");
    const brief = await briefed(box, recording);
    await importAs("Deploy on Friday", "2020-01-02");
    expect(await brief.given()).toEqual([["changed", "Deploy on Monday"]]);
  });

  test("is not misled by an edit that was made before it and synced after it", async () => {
    const here = await sandbox({ env: PATIENT });
    const there = await sandbox();
    const remote = join(here.root, "memory.git");
    here.git(["init", "-q", "--bare", remote]);
    const { id } = await here.json(["remember", "Deploy on Monday", "--kind", "decision", "--global"]);
    for (const box of [here, there]) await box.json(["sync", remote]);
    await there.json(["revise", id, "Deploy on Friday"]);
    const brief = await briefed(here, recording);
    for (const box of [there, here]) await box.json(["sync"]);
    expect(await brief.given()).toEqual([recording.hashes ? ["changed", "Deploy on Monday"] : ["unknown", ""]]);
  });
});
