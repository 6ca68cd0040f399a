import { expect, test } from "bun:test";
import { loadSettings } from "../../src/base/settings.ts";
import { ingest } from "../../src/knowledge/sessions/ingest.ts";
import { recallForFailure } from "../../src/search/recall/failure.ts";
import { fixText, recallFixes } from "../../src/search/recall/fixes.ts";
import { openStore } from "../../src/store/db/store.ts";
import { type EntryRow, fromRow } from "../../src/store/entries/entry.ts";
import { tempFolder } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

const ROOT = "/gone/proj";
const DAY_MS = 86_400_000;

const talk = (daysAgo = 1) =>
  new ClaudeTranscript({ cwd: ROOT, startedAt: Date.now() - daysAgo * DAY_MS }).user("Get it working.");

async function after(...talks: ClaudeTranscript[]) {
  const store = openStore(tempFolder(), "write");
  for (const each of talks) {
    await ingest(store, {
      client: "claude",
      path: each.save(tempFolder()),
      reasoning: false,
      metrics: false,
      onBatch() {},
    });
  }
  const request = {
    store,
    project: { seq: store.value("SELECT project FROM entries") },
    except: [],
    settings: loadSettings({ HOME: tempFolder() }),
  };
  const textOf = (recalled: { line: string }[]) => recalled.map(({ line }) => line).join("\n");
  return {
    store,
    failing: async (command: string, output: string) => textOf(await recallForFailure(request, command, output)),
    pasting: (text: string) => textOf(recallFixes(request, { text })),
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
}

const traceback = (file: string, line: number, error: string) =>
  `Traceback (most recent call last):\n  File "${ROOT}/${file}", line ${line}, in <module>\n    main()\n${error}`;
const NO_TABLE = "sqlalchemy.exc.OperationalError: (sqlite3.OperationalError) no such table: ledger_rows";
const migrated = (daysAgo = 1, remedy = "alembic upgrade head") =>
  talk(daysAgo)
    .command("python seed.py", traceback("seed.py", 12, NO_TABLE), 1)
    .assistant(
      "The table is missing because a fresh checkout has no migrations applied. Let me check the settings first.",
    )
    .command(remedy)
    .command("python seed.py", "Seeded.")
    .assistant("The invoices page now shows totals, because the template was updated.");

test("an error that comes again in another file brings its remedy and its cause, and no other talk", async () => {
  using memory = await after(migrated());
  expect(await memory.failing("python report.py", traceback("tools/report.py", 80, NO_TABLE))).toEndWith(
    `failure: \`python seed.py\` gave "${NO_TABLE}". It passed after \`alembic upgrade head\`. ` +
      "The table is missing because a fresh checkout has no migrations applied.",
  );
  expect(await memory.pasting(`seeding broke again, ${NO_TABLE}, any idea?`)).toContain("alembic upgrade head");
  const entry = fromRow(memory.store.get<EntryRow>("SELECT * FROM entries WHERE speaker = 'failure'"));
  expect(fixText(memory.store, entry)).toMatch(/alembic upgrade head.*fresh checkout/);
});

test("another error of the same program, and a prompt that shares a few words, bring nothing", async () => {
  using memory = await after(migrated());
  expect(await memory.failing("python seed.py", traceback("seed.py", 12, "KeyError: 'currency'"))).toBe("");
  expect(await memory.pasting("Add an error page for a ledger with no rows.")).toBe("");
});

test("the remedy that worked most often goes first, unless it was long ago", async () => {
  const failure = traceback("seed.py", 3, NO_TABLE);
  using recent = await after(migrated(5), migrated(4), migrated(3), migrated(1, "make reset-db"));
  expect(await recent.failing("python seed.py", failure)).toMatch(/^.*`alembic upgrade head` \(3 times\).*$/);
  using old = await after(migrated(400), migrated(399), migrated(1, "make reset-db"));
  expect(await old.failing("python seed.py", failure)).toMatch(/^.*`make reset-db`.*$/);
});

test.each([
  [
    "a variant",
    "go test ./store",
    "# shop/store\npackage shop/store: build constraints exclude all Go files in /w/store\nFAIL\tshop/store [setup failed]",
    (work: ClaudeTranscript) => work.command("go test -tags sqlite ./store"),
    "It passed as `go test -tags sqlite ./store`.",
  ],
  [
    "a variant that gets as far as a red test",
    "pytest",
    "zsh: command not found: pytest",
    (work: ClaudeTranscript) => work.command("uv run pytest", "FAILED tests/test_tax.py::test_half - assert 1 == 2", 1),
    "It got past that as `uv run pytest`.",
  ],
  [
    "a formatter",
    "make check",
    "src/tax.c:4:9: error: code should be clang-formatted [-Wclang-format-violations]\nmake: *** [check] Error 1",
    (work: ClaudeTranscript) => work.command("make format").command("make check"),
    "It passed after `make format`.",
  ],
  [
    "an edit",
    "cargo build",
    "   Compiling ring v0.17.8\nerror: linker `aarch64-gcc` not found\n  |\n  = note: No such file or directory",
    (work: ClaudeTranscript) => work.edit(`${ROOT}/.cargo/config.toml`).command("cargo build"),
    "It passed after editing .cargo/config.toml.",
  ],
  [
    "the next command, with no retry",
    "bin/rails server",
    "A server is already running. Cannot start while tmp/pids/server.pid exists.",
    (work: ClaudeTranscript) => work.command("rm tmp/pids/server.pid"),
    "It was followed by `rm tmp/pids/server.pid`.",
  ],
  [
    "a reason that is still there",
    "mvn test",
    "[INFO] Running shop.MailIT\nMailIT > deliversThroughRelay FAILED\n12 tests completed, 1 failed",
    (work: ClaudeTranscript) => work.assistant("`deliversThroughRelay` requires the VPN, so it always fails here."),
    "requires the VPN",
  ],
])("%s is told", async (_kind, command, output, mend, told) => {
  using memory = await after(mend(talk().command(command, output, 1)));
  expect(await memory.failing(command, output)).toContain(told);
});

test.each([
  ["go build ./...", (name: string) => `# shop\n./${name}.go:9:2: declared and not used: ${name}`],
  ["tsc", (name: string) => `src/${name}.ts(4,1): error TS2304: Cannot find name '${name}'.\nFound 1 error.`],
  [
    "cargo check",
    (name: string) => `error[E0308]: mismatched types\n --> src/${name}.rs:4:5\nerror: could not compile`,
  ],
  [
    "pytest",
    (name: string) => `E   assert 1 == 2\nFAILED tests/test_${name}.py::test_${name} - assert 1 == 2\n1 failed`,
  ],
  ["git merge main", (name: string) => `CONFLICT (content): Merge conflict in src/${name}.py\nAutomatic merge failed`],
  ["node app.js", (name: string) => `Error: Cannot find module '${name}'\n    at load (node:internal/loader:9:1)`],
])("an ordinary failure of %p says nothing about the next", async (command, outputOf) => {
  const mended = talk()
    .command(command, outputOf("invoice"), 1)
    .assistant("The problem is that `invoice` was renamed, so the old name is wrong.")
    .edit(`${ROOT}/src/invoice`)
    .command(command);
  using memory = await after(mended);
  expect(await memory.failing(command, outputOf("shipment"))).toBe("");
});

test("overriding a safeguard is not suggested", async () => {
  const refused = "error: the commit hook found unsigned vendored files";
  using memory = await after(talk().command("git commit -m Add", refused, 1).command("git commit --no-verify -m Add"));
  expect(await memory.failing("git commit -m Other", refused)).toBe("");
});

test("an error that was only ever pasted brings what the agent made of it", async () => {
  const error = "Error: handshake rejected by broker, protocol revision too old";
  const pasted = talk()
    .user(`CI says this:\n${error}`)
    .assistant("Let me look at the workflow to see what runs there.")
    .assistant("The root cause is that the image pins an old client library.");
  using memory = await after(pasted);
  expect(await memory.failing("./consume", `connecting\n${error}`)).toEndWith(
    "the agent said: The root cause is that the image pins an old client library.",
  );
});
