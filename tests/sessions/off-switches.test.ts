import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { agent, agentOf, CLIENTS, holders, PATIENT, said } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

const newUser = () => sandbox({ env: PATIENT });

/** Reads everything again from its start, as a backfill into a store that has lost its cursors would. */
async function backfillAfresh(user: Sandbox, client: string) {
  user.sql("UPDATE transcripts SET cursor = NULL, stamp = NULL");
  await user.json(["import", "--from", client]);
}

describe.each(CLIENTS)("%s", (client) => {
  test.each(["project", "conversation", "everything", "MOORLINE_DISABLE"])("off for %s", async (how) => {
    const user = await newUser();
    await user.json(["remember", "Never push to main.", "--pin"]);
    const talk = agent(user, client);
    const flags = { conversation: ["--session", talk.id], everything: ["--all"] }[how] ?? [];
    const turn = async (command: "pause" | "resume") => {
      if (how === "MOORLINE_DISABLE") talk.env.MOORLINE_DISABLE = command === "pause" ? "1" : undefined;
      else expect(await user.json([command, ...flags])).toMatchObject({ changed: true });
    };
    await talk.turn("Said before.", "One.");
    await turn("pause");
    expect(await talk.start("compact")).toBe("");
    await talk.prompt("Said in hush.");
    talk.now().command("cat hush.txt", "hush", 1);
    await talk.stop("Kept in hush.");
    await turn("resume");
    await talk.turn("Said after.", "Three.");
    talk.transcript.fork().save(user.userHome);
    await backfillAfresh(user, client);

    expect(said(user)).toEqual(["user: Said before.", "assistant: One.", "user: Said after.", "assistant: Three."]);
    expect(await holders(user, "hush")).toEqual([]);
  });

  test("a disabled conversation starts no worker, and stays out of a backfill with its subagents", async () => {
    const user = await newUser();
    const hidden = agent(user, client);
    hidden.env.MOORLINE_DISABLE = "1";
    await hidden.prompt("Said in hush.");
    agent(user, client, { parentId: hidden.id }).now().user("Delegated in hush.").save(user.userHome);
    await hidden.fire("Stop");
    expect(await Bun.file(join(user.home, "worker.log")).exists()).toBe(false);
    agent(user, client).now().user("Said openly.").save(user.userHome);
    await user.json(["import", "--from", client]);
    expect(said(user)).toEqual(["user: Said openly."]);
  });
});

test("a project's pause holds where no hook ran, spares other projects, and follows a merge", async () => {
  const user = await newUser();
  const cwd = tempFolder("other");
  const kept = await user.json(["remember", "A note.", "--project", "kept"]);
  await user.json(["pause"]);
  await user.json(["project", "merge", "project", kept.project]);
  expect((await user.json(["status"])).paused).toBe("project");
  expect((await user.run(["doctor"])).stdout).toMatch(/paused +the project kept/);
  agent(user, "claude").now().user("Said in hush.").save(user.userHome);
  agent(user, "claude", { cwd }).now().user("Said elsewhere.").save(user.userHome);
  await user.json(["resume"]);
  await user.json(["import", "--from", "claude"]);
  expect(said(user)).toEqual(["user: Said elsewhere."]);
});

test("pause and resume say what they need, and what still holds", async () => {
  const user = await newUser();
  expect(await user.run(["pause", "--session", "current"])).toMatchObject({ code: 2 });
  expect(await user.run(["pause", "--project", "mistyped"])).toMatchObject({ code: 1 });
  const inside = { env: { CODEX_THREAD_ID: "thread-1" } };
  expect((await user.run(["pause", "--session", "current"], inside)).stdout).toContain("conversation thread-1");
  await user.json(["pause", "--all"]);
  expect((await user.run(["resume"])).stderr).toContain("resume --all");
});

describe.each(CLIENTS)("forgetting in %s", (client) => {
  async function recorded() {
    const user = await newUser();
    const note = await user.json(["remember", "The vault code is walrus."]);
    const talk = agent(user, client);
    await talk.prompt("Tell nobody about the okapi plan.");
    talk.now().command("deploy quokka", "error: no quokka", 1);
    talk.now().mcp("moorline", "remember", { text: "The vault code is walrus." }, "Saved.");
    talk.now().command('moorline remember "The vault code is walrus."');
    await talk.stop("The narwhal is ready.");
    const fork = agentOf(user, talk.transcript.fork());
    await fork.turn("Something else entirely.");
    const idOf = (word: string) =>
      String(user.sql(`SELECT id FROM entries WHERE kind = 'message' AND text LIKE '%${word}%' ORDER BY seq LIMIT 1`));
    return { user, talk, fork, note, idOf };
  }

  test("a purge reaches the archive and every ledger, and no reading brings the text back", async () => {
    const { user, note, idOf } = await recorded();
    const ids = { okapi: idOf("okapi"), quokka: idOf("quokka"), walrus: note.id };
    for (const [word, id] of Object.entries(ids)) {
      const mention = word === "walrus" ? id.slice(0, 8) : word;
      const ledgers = () => user.sql(`SELECT 1 FROM entries WHERE kind = 'diary' AND text LIKE '%${mention}%'`);
      expect(ledgers()).not.toBeEmpty();
      await user.json(["forget", id, "--purge", "--yes"]);
      expect(ledgers()).toBeEmpty();
      expect(await holders(user, word)).toEqual([]);
    }
    await backfillAfresh(user, client);
    for (const word of Object.keys(ids)) expect(await holders(user, word)).toEqual([]);
    expect(await holders(user, "narwhal")).toContain("the archive");
  });

  test("forgetting a fork says where its first turns stay", async () => {
    const { user, talk, fork } = await recorded();
    expect((await user.run(["forget", "--session", fork.id, "--yes"])).stderr).toContain(talk.id);
  });

  test("an archived message leaves the ledger", async () => {
    const { user, talk, idOf } = await recorded();
    await user.json(["forget", idOf("okapi")]);
    expect((await user.json(["sessions", "show", talk.id])).ledger.text).not.toContain("okapi");
  });

  test.each([[[]], [["--purge"]]])("--session %p drops a conversation for good, from any folder", async (flags) => {
    const { user, talk } = await recorded();
    const forget = ["forget", "--session", talk.id.slice(0, 8), ...flags];
    expect(await user.json(forget)).toMatchObject({ outcome: "preview", count: 5 });
    await user.json([...forget, "--yes"], { cwd: user.root });
    await talk.turn("More about the okapi.");
    await backfillAfresh(user, client);
    expect(await user.found("okapi quokka narwhal")).toEqual([]);
    expect((await user.json(["sessions"])).sessions).toHaveLength(1);
    if (flags.length === 0) return;
    for (const word of ["okapi", "quokka", "narwhal"]) expect(await holders(user, word)).toEqual([]);
  });
});
