import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { serveDashboard } from "../dashboard/browser.ts";
import { agent, CLIENTS, holders, PATIENT, said, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { TRANSCRIPT_BUILDERS } from "../support/transcripts.ts";

const PASSWORD = "Xk29fjQ1zz";
const TOLD = `the db password is ${PASSWORD}`;
const REPLY = `Connected with \`${PASSWORD}\`.`;

/** The keyword index holds words in lower case. */
async function traces(user: Sandbox, ...values: string[]) {
  const found: string[] = [];
  for (const spelling of values.flatMap((value) => [value, value.toLowerCase()])) {
    for (const place of await holders(user, spelling)) found.push(`${spelling} in ${place}`);
  }
  return found;
}

describe.each(TRANSCRIPT_BUILDERS)("a backfill of %s", (_name, start) => {
  const { client } = start();
  const backfill = (user: Sandbox) => user.json(["import", "--from", client]);

  test("stores no repeat of a secret or a private span, and keeps the words around them", async () => {
    const user = await sandbox();
    start({ cwd: user.cwd })
      .user(`Is ${PASSWORD} in the vault?`)
      .user(`${TOLD}. <private>The client is Zorblatt Ltd, on db-7.acme.internal, and pays 182,500 a year</private>`)
      .command(`${"true && ".repeat(13)}./connect ${PASSWORD}`, `error: zorblatt refused ${PASSWORD}`, 1)
      .command(`git commit -qm "Bill Zorblatt 182500"`)
      .mcp("db", "open", { type: "db-7.acme.internal" }, PASSWORD)
      .assistant(`${REPLY} The client pays once a year, says ZORBLATT.`)
      .save(user.userHome);
    await backfill(user);
    expect(await traces(user, "Xk29", "Zorblatt", "ZORBLATT", "acme", "182,500", "Bill 182500")).toEqual([]);
    expect(said(user).at(-1)).toBe(
      "assistant: Connected with `[redacted secret]`. The client pays once a year, says [redacted private].",
    );
  });

  test("reaches forks and subagents, whichever is read first, and no other conversation", async () => {
    const user = await sandbox();
    const parent = start({ cwd: user.cwd }).user(`${TOLD}, and is Qp77wwLm3 right?`).assistant("Noted.");
    parent.save(user.userHome);
    start({ parentId: parent.id })
      .user(`Log in as ${PASSWORD}`)
      .assistant("The password is Qp77wwLm3")
      .save(user.userHome);
    await backfill(user);
    parent.fork().user("Go on").assistant(`${REPLY} Not Qp77wwLm3.`).save(user.userHome);
    start({ cwd: user.cwd }).user("<private>Wimbledon</private> is far").save(user.userHome);
    start({ cwd: user.cwd }).user("Wimbledon is near").save(user.userHome);
    await backfill(user);
    expect(await traces(user, PASSWORD, "Qp77wwLm3")).toEqual([]);
    expect(said(user)).toContain("user: Wimbledon is near");
  });

  test("archives nothing of a secret file, and hides its values in the reply", async () => {
    const user = await sandbox();
    start({ cwd: user.cwd })
      .user("Check the settings")
      .command("cat .env", "MODE=production\nSHARD=plover-canary\nDB_PASS=red fox den\n# error: marmot", 1)
      .command("grep -rn SHARD .", "./.env.local:2:# wombat\n./src/a.ts:9:const shard = 1;")
      .assistant("It runs in production on plover-canary, with red fox den.")
      .save(user.userHome);
    await backfill(user);
    expect(await traces(user, "plover", "marmot", "wombat")).toEqual([]);
    expect(await holders(user, "const shard = 1")).toContain("the archive");
    expect(said(user).at(-1)).toBe("assistant: It runs in production on [redacted secret], with [redacted secret].");
  });
});

describe.each(CLIENTS)("hooks of %s", (client) => {
  test("hide a value in later turns and earlier ones, also in the backups and the next brief", async () => {
    const user = await sandbox();
    const talk = agent(user, client);
    await talk.start();
    await talk.turn(`Connect to the database, try ${PASSWORD}`, REPLY);
    await user.json(["backup"]);
    expect(await holders(user, PASSWORD)).toContainEqual(expect.stringContaining("backups/"));
    await talk.turn(`Careful, ${TOLD}`);
    await talk.end();
    await talk.start("resume");
    await talk.turn("Connect again", REPLY);
    await talk.end();
    expect(await traces(user, PASSWORD)).toEqual([]);
    expect(await agent(user, client).start()).toContain("Connected with `[redacted secret]`");
  });

  test("hide it in the agent's notes, and leave the person's own", async () => {
    const user = await sandbox();
    const talk = agent(user, client);
    const { call } = await user.mcp();
    await talk.start();
    await talk.turn("Connect to the database");
    await call("remember", { text: `Staging opens with ${PASSWORD}` });
    await call("remember", { text: `Tried ${PASSWORD} today`, kind: "diary" });
    await user.json(["fact", "add", "staging", "opens with", PASSWORD]);
    await talk.prompt(`${TOLD} <private>ask Zorblatt</private>`);
    await user.json(["remember", `Zorblatt gave me ${PASSWORD}`]);
    expect((await call("remember", { text: "Ask Zorblatt before a restart" })).text).toContain("repeat");
    await talk.stop("Done.");
    const notes = user.sql("SELECT text FROM entries WHERE kind = 'note' ORDER BY seq").flat();
    expect(notes).toEqual([
      "Staging opens with [redacted secret]",
      "Zorblatt gave me [redacted secret]",
      "[redacted private] before a restart",
    ]);
    expect(await traces(user, PASSWORD)).toEqual([]);
  });

  test.each([false, true])("keep it out of a note saved in the first turn, when paused is %p", async (isPaused) => {
    const user = await sandbox();
    const { call } = await user.mcp();
    if (isPaused) await user.json(["pause"]);
    await agent(user, client).prompt(TOLD);
    await call("remember", { text: `Staging opens with ${PASSWORD}`, tags: [PASSWORD] });
    expect(await user.found("staging")).toEqual(["Staging opens with [redacted secret]"]);
    expect(await traces(user, PASSWORD)).toEqual([]);
  });

  test("leave a note that was saved while the conversation lay idle", async () => {
    const user = await sandbox();
    const day = 24 * 3600_000;
    const talk = agent(user, client, { startedAt: Date.now() - 2 * day });
    talk.transcript.user("Plan the move").assistant("Planned.");
    await (await user.mcp()).call("remember", { text: "Zorblatt hosts the mirror" });
    user.sql(`UPDATE revisions SET created_at = created_at - ${day}`);
    await talk.turn("Go on. <private>Zorblatt is closing</private>", "Zorblatt noted.");
    expect(said(user).at(-1)).toBe("assistant: [redacted private] noted.");
    expect(await user.found("mirror")).toEqual(["Zorblatt hosts the mirror"]);
  });

  test("keep a question that follows a 10 MB log, and recall for it", async () => {
    const user = await sandbox({ env: PATIENT });
    await user.json(["remember", "The invoice queue stalls when the ledger table is locked", "--kind", "gotcha"]);
    const talk = agent(user, client);
    const question = "Why does the invoice queue stall on the ledger table?";
    expect(await talk.prompt(`${"12:00:01 worker tick ok\n".repeat(440_000)}${question}`)).toContain("is locked");
    await talk.stop("It is a lock.");
    expect(said(user)[0]).toEndWith(question);
  });
});

test("a value is still hidden once Codex has compressed the origin, and a lost origin stops nothing", async () => {
  const user = await sandbox();
  const { transcript } = agent(user, "codex");
  const path = transcript.user(TOLD).save(user.userHome);
  await user.json(["import", "--from", "codex"]);
  writeFileSync(`${path}.zst`, Bun.zstdCompressSync(transcript.text()));
  rmSync(path);
  transcript.fork().user("Go on").assistant(REPLY).save(user.userHome);
  await user.json(["import", "--from", "codex"]);
  expect(await traces(user, PASSWORD)).toEqual([]);
  rmSync(`${path}.zst`);
  transcript.fork().user("And again").save(user.userHome);
  expect(await user.json(["import", "--from", "codex"])).toMatchObject({ messages: 1, failed: 0 });
});

test("imported chats repeat nothing, in their titles or in turns of an earlier batch", async () => {
  const user = await sandbox();
  const texts = [
    `${TOLD} <private>Zorblatt is leaving</private>`,
    "<private>Quuxly</private>",
    `${REPLY} Quuxly, Zorblatt?`,
  ];
  const chat_messages = texts.map((text, index) => ({ uuid: `m${index}`, sender: "human", text }));
  writeFiles(user.root, { "conversations.json": JSON.stringify([{ uuid: "c", name: "Zorblatt", chat_messages }]) });
  expect(await user.json(["import", join(user.root, "conversations.json")])).toMatchObject({ imported: 2, failed: 0 });
  const lines = [REPLY, ...Array.from({ length: 300 }, (_, index) => `Turn ${index}`), TOLD];
  await user.importLines(lines.map((text) => ({ text, session: "s" })));
  expect(await traces(user, PASSWORD, "Zorblatt", "Quuxly")).toEqual([]);
});

test("conversations that an older version stored are swept after the upgrade", async () => {
  const user = await sandbox();
  const { transcript } = agent(user, "claude");
  const path = transcript.user("TOLD").assistant(REPLY).command("cat FILE", "# marmot").save(user.userHome);
  await user.json(["import", "--from", "claude"]);
  // Such a store holds the repeat and the file, while only the transcript shows what they are.
  writeFileSync(path, transcript.text().replaceAll("TOLD", TOLD));
  const [[block]] = user.sql("SELECT zstd FROM archive") as [[Uint8Array]];
  const older = Bun.zstdCompressSync(Bun.zstdDecompressSync(block).toString().replace("FILE", ".env"));
  user.sql(`UPDATE archive SET zstd = x'${older.toString("hex")}'`);
  user.sql("DELETE FROM transcript_scans");
  // The copy from before the migration.
  const backup = join(user.home, "backups/schema-11.sqlite3");
  mkdirSync(dirname(backup), { recursive: true });
  user.sql(`VACUUM INTO '${backup}'`);
  {
    using copy = new Database(backup);
    copy.run("DROP TRIGGER scans_go_with_their_conversation; DROP TABLE transcript_scans; PRAGMA user_version = 11");
  }
  user.sql("INSERT INTO jobs (kind, target, priority) VALUES ('revisit', '', 1)");
  await settle(user);
  expect(await traces(user, PASSWORD, "marmot")).toEqual([]);
  using copy = new Database(backup, { readonly: true });
  expect(copy.query("PRAGMA user_version").values()).toEqual([[11]]);
});

test("remember and revise leave out private spans, and refuse a text that is nothing else", async () => {
  const user = await sandbox();
  const saved = await user.json([
    "remember",
    "Deploy on Tuesday <private>Zorblatt</private>",
    "--topic",
    "<private>Quuxly",
  ]);
  expect(saved.redacted).toEqual(["private"]);
  await user.json(["revise", saved.id, "The `<private>` tag hides <private>Zorblatt</private>text"]);
  expect(await user.found("tag")).toEqual(["The `<private>` tag hides text"]);
  expect(await user.run(["revise", saved.id, "<private>Zorblatt</private>"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("All of that text is inside <private>"),
  });
  expect(await traces(user, "Zorblatt", "Quuxly")).toEqual([]);
});

test("a note repeats nothing that it hides itself, through the tools or the dashboard", async () => {
  const user = await sandbox();
  const { call } = await user.mcp();
  await using dashboard = await serveDashboard(user);
  const post = (name: string, input: object) =>
    fetch(`${dashboard.url}api/${name}`, { method: "POST", body: JSON.stringify(input) });
  for (const [index, send] of [call, post].entries()) {
    await send("remember", {
      text: `Door ${index}: ${TOLD}.\nConnected with ${PASSWORD} <private>says Zorblatt</private>`,
    });
    const [[id, text]] = user.sql("SELECT id, text FROM entries ORDER BY seq DESC") as [string[]];
    expect(text).toEndWith("Connected with [redacted secret]");
    await send("revise", { id, text: `Gate ${index} <private>is Quuxly's</private>needs Quuxly` });
  }
  expect((await user.found("gate")).sort()).toEqual([0, 1].map((index) => `Gate ${index} needs [redacted private]`));
  expect(await traces(user, PASSWORD, "Zorblatt", "Quuxly")).toEqual([]);
});
