import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { ingest } from "../../src/knowledge/sessions/ingest.ts";
import { openStore, type Store } from "../../src/store/db/store.ts";
import { agent, holders, PATIENT, said } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { ClaudeTranscript, TRANSCRIPT_BUILDERS, type TranscriptBuilder } from "../support/transcripts.ts";

const NO_DRIVER = "ModuleNotFoundError: No module named 'psycopg'";
const PYTEST = [
  "============================= test session starts ==============================",
  "platform linux -- Python 3.12.1, pytest-8.1.1",
  ...Array.from({ length: 900 }, (_, index) => `tests/test_errors.py::test_case_${index} PASSED [ 50%]`),
  "==================================== ERRORS ====================================",
  "tests/test_db.py:3: in <module>",
  "    import psycopg",
  `E   ${NO_DRIVER}`,
  "=========================== 1 error in 0.31s ===========================",
].join("\n");

const read = (store: Store, { client }: TranscriptBuilder, path: string) =>
  ingest(store, { client, path, reasoning: false, metrics: false, onBatch() {} });
const textsOf = (store: Store, speaker: string) =>
  store.column<string>("SELECT text FROM entries WHERE speaker = ? ORDER BY seq", speaker);

async function recorded(talk: TranscriptBuilder, speaker = "failure") {
  using store = openStore(tempFolder(), "write");
  await read(store, talk, talk.save(tempFolder()));
  return textsOf(store, speaker);
}

const asked = () => new ClaudeTranscript({ cwd: "/gone/proj" }).user("Get it working.");

describe.each(TRANSCRIPT_BUILDERS)("%s", (_name, start) => {
  const work = () =>
    start({ cwd: "/gone/proj" })
      .user("Run the tests.")
      .command("pytest -v", PYTEST, 2)
      .command("cat requirements.txt", "flask")
      .command("pip cache purge", "Files removed: 3")
      .command("pytest -v 2>&1 | tail -20", PYTEST)
      .assistant("The driver is missing.")
      .user("Then add it.")
      .edit("/gone/proj/requirements.txt")
      .command("pip install -r requirements.txt", "Installed.")
      .command("pytest -v | tail -1", "901 passed in 2.1s")
      .edit("/gone/proj/README.md");

  test("a failure keeps its error, and what was done until it passed", async () => {
    const [failure = "", ...others] = await recorded(work());
    expect(others).toEqual([]);
    expect(failure).toStartWith(`$ pytest -v\n> E ${NO_DRIVER}\n`);
    expect(failure).toEndWith(
      "\nedited requirements.txt\nran pip install -r requirements.txt\npassed pytest -v | tail -1",
    );
    expect((await recorded(work(), "tools"))[0]).toStartWith(`ran pytest -v (failed: E ${NO_DRIVER})`);
  });

  test("it is the same read row by row, read again, or read in a fork", async () => {
    using store = openStore(tempFolder(), "write");
    const talk = work();
    const home = tempFolder();
    const path = talk.save(home);
    const rows = talk.text().split(/(?<=\n)/);
    for (let count = 1; count <= rows.length; count++) {
      writeFileSync(path, rows.slice(0, count).join(""));
      await read(store, talk, path);
    }
    const whole = await recorded(talk);
    expect(textsOf(store, "failure")).toEqual(whole);
    store.write(() => store.run("UPDATE transcripts SET cursor = NULL"));
    await read(store, talk, path);
    const fork = talk.fork().user("Go on.");
    await read(store, fork, fork.save(home));
    expect(textsOf(store, "failure")).toEqual(whole);
  });
});

test.each([
  ["python manage.py check", "python3 manage.py check", true],
  ["go test ./store", "go test -tags sqlite ./store", true],
  ["npm test", "cd web && CI=1 npm test 2>&1 | tail -5", true],
  ["git add a.c build/a.o", "git add a.c", true],
  ["git add -A && git commit -m 'Add a'", "git commit -m 'Add a'", true],
  ["make", "make codegen", false],
  ["make", "make -j1", true],
  ["cargo test", "cargo build", false],
  ["npm run lint", "npm run build", false],
  ["pytest", "pytest tests/test_one.py", false],
  ["go test ./...", "go test ./... -run TestOne", false],
  ["make check", "make check | grep warning", false],
])("after %p fails, that %p succeeds makes it pass: %p", async (failed, later, hasPassed) => {
  const [failure] = await recorded(asked().command(failed, "error: it broke", 1).command(later));
  expect(failure?.endsWith(`\npassed ${later}`)).toBe(hasPassed);
});

test("a refusal, an interruption and a lookup that finds nothing are no failures", async () => {
  const talk = asked()
    .tool("Bash", { command: "make clean" }, "The user doesn't want to proceed with this tool use.", true)
    .command("make soak", "[Request interrupted by user for tool use]\nrunning", 137)
    .command("ls build", "ls: build: No such file or directory", 1)
    .command("grep -r needle src", "", 1)
    .command("cat old.log | tail", "error: of last week")
    .command("make test | tail", "error: logged by a test\n12 passed")
    .command("grep -P 'a+' notes", "grep: invalid option -- P", 2);
  expect(await recorded(talk)).toEqual(["$ grep -P 'a+' notes\n> grep: invalid option -- P"]);
});

test("ids that a command printed are kept in a full trace, and a listing's are not", async () => {
  const talk = asked();
  for (let index = 0; index < 80; index++) talk.edit(`/gone/proj/src/module${index}.ts`);
  talk
    .command("gh pr create --fill", "https://example.com/acme/shop/pull/4182")
    .command("./deploy", "Uploaded in 3s\nVersion ID: 7c1f09ab-52d4")
    .command("git log -1 --format=%H", "9f2c4e6a8b0d1f3e5a7c")
    .command("./jobs", [1, 2, 3, 4].map((job) => `id: 55500${job}`).join("\n"));
  const [trace = ""] = await recorded(talk, "tools");
  expect(trace.match(/^printed .*/gm)).toEqual([
    "printed https://example.com/acme/shop/pull/4182",
    "printed 7c1f09ab-52d4",
  ]);
});

test.each([
  ["failure", "zorblatt"],
  ["tools", "quokka"],
])("purging the last %s message leaves no copy of it, and none comes back", async (speaker, word) => {
  const user = await sandbox({ env: PATIENT });
  const claude = agent(user, "claude", { startedAt: Date.now() - 60_000 });
  claude.transcript.user("Ship it.").command("./ship", "error: zorblatt is down", 1).assistant("It is down.");
  claude.transcript.user("Use the other.").command("./ship --via quokka", "Shipped.");
  await claude.stop();
  const [id] = user.sql(`SELECT id FROM entries WHERE speaker = '${speaker}' ORDER BY seq DESC`).flat();
  await user.json(["forget", String(id), "--purge", "--yes"]);
  await claude.turn("Thanks.");
  expect(await holders(user, word)).toEqual([]);
  expect(said(user)).toContain("assistant: It is down.");
});

test("a forgotten failure does not come back through its repeat", async () => {
  const user = await sandbox({ env: PATIENT });
  const claude = agent(user, "claude", { startedAt: Date.now() - 60_000 });
  claude.transcript.user("Ship it.").command("./ship", "error: host is down", 1);
  await claude.stop();
  await user.json(["forget", String(user.sql("SELECT id FROM entries WHERE speaker = 'failure'").flat()[0])]);
  claude.transcript.command("./ship", "error: host is down", 1).command("./ship --retry");
  await claude.stop();
  expect(user.sql("SELECT state FROM entries WHERE speaker = 'failure'")).toEqual([["archived"]]);
});
