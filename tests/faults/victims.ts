// The processes that the suite kills, each with work to be interrupted in.
import { Database } from "bun:sqlite";
import { deepStrictEqual } from "node:assert";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { spool } from "../../src/knowledge/sessions/spool.ts";
import { MIGRATIONS } from "../../src/store/db/migrations.ts";
import { openStore, storePath } from "../../src/store/db/store.ts";
import { saveNote } from "../../src/store/entries/save.ts";
import { GLOBAL } from "../../src/store/projects/projects.ts";
import { EXECUTABLE, type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../support/transcripts.ts";
import { type Chance, times } from "./chance.ts";
import { assertSound } from "./soundness.ts";

export interface Run {
  kill(): void;
  /** True if it was killed. Rejects if it failed by itself. */
  wasKilled: Promise<boolean>;
}

export interface Victim {
  box: Sandbox;
  /** Adds work, and starts the process that does it. */
  start(): Promise<Run>;
  /** The texts that must be in the store at any time. */
  acknowledged: string[];
  /** Asserts that the work is all done, after a run that was left to end. */
  verify(): Promise<void> | void;
}

/** Its children die with it, as they do when a terminal or a container is closed. */
function launch({ cwd, env }: Sandbox, args: string[], extra = {}): Run {
  const child = Bun.spawn([EXECUTABLE, ...args], {
    cwd,
    env: { ...env, ...extra },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  const wasKilled = Promise.all([child.stderr.text(), child.exited]).then(([stderr, code]) => {
    if (code !== 0 && child.signalCode !== "SIGKILL") throw new Error(`${args[0]} exited ${code}: ${stderr}`);
    return code !== 0;
  });
  return { wasKilled, kill: () => killIfThere(-child.pid) };
}

function killIfThere(pid: number) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Makes texts that are all different, and keeps them. */
function writer(random: Chance, label: string) {
  const texts: string[] = [];
  function write(count: number, words = 12) {
    const added = times(count, (n) => `${label}${texts.length + n} ${random.words(1 + random.below(2 * words))}`);
    texts.push(...added);
    return added;
  }
  return { texts, write };
}

const lines = (texts: string[]) => texts.map((text) => ({ text }));

async function serve(random: Chance): Promise<Victim> {
  const box = await sandbox();
  const { write } = writer(random, "note");
  const acknowledged: string[] = [];
  async function start(): Promise<Run> {
    const { client, call, pid } = await box.mcp();
    let isKilled = false;
    async function work() {
      for (const [n, text] of write(30, 150).entries()) {
        const saved = await call("remember", { text: n % 3 ? text : `draft of ${text}` });
        const id = /^Saved \D*?\b([\da-f]{8})\b/.exec(saved.text)?.[1];
        const reply = n % 3 ? saved : await call("revise", { id, text });
        deepStrictEqual(id && !reply.isError ? "saved" : reply.text, "saved");
        acknowledged.push(text);
      }
      return false;
    }
    const wasKilled = work()
      .catch((error) => (isKilled && /Connection closed|Not connected/.test(error.message)) || Promise.reject(error))
      .finally(() => client.close());
    return {
      wasKilled,
      kill() {
        isKilled = true;
        killIfThere(pid);
      },
    };
  }
  return { box, start, acknowledged, verify: () => assertSound(box, acknowledged) };
}

/** It takes the spool, reads both clients' transcripts, embeds and links. */
async function worker(random: Chance): Promise<Victim> {
  const box = await sandbox({ model: true, env: { MOORLINE_AUTO_INDEX: "never" } });
  const notes = writer(random, "note");
  const said = writer(random, "said");
  const transcripts = [new ClaudeTranscript({ cwd: box.cwd }), new CodexTranscript({ cwd: box.cwd })];
  async function start() {
    {
      // Not by a command, which would start a second worker for the turns that the last kill left unread.
      using store = openStore(box.home, "write");
      for (const text of notes.write(8)) saveNote(store, { project: GLOBAL, text });
    }
    for (const [order, transcript] of transcripts.entries()) {
      for (const _ of Array(4)) transcript.user(said.write(1)[0]).command("make").assistant(said.write(1)[0]);
      const { client, id: conversation, cwd } = transcript;
      const path = transcript.save(box.userHome);
      // A record is named by its time and its process, and here two come from one.
      spool(box.home, { client, event: "turn-end", at: Date.now() + order, conversation, cwd, transcript: path });
    }
    return launch(box, ["worker"], { MOORLINE_IDLE_SECONDS: "0", ORT_DISABLE_TELEMETRY: "1" });
  }
  function verify() {
    assertSound(box, [...notes.texts, ...said.texts]);
    deepStrictEqual(box.sql("SELECT kind, target, error FROM jobs"), []);
  }
  return { box, start, acknowledged: notes.texts, verify };
}

/** The same file again and again, a little longer each time. */
async function importing(random: Chance): Promise<Victim> {
  const box = await sandbox();
  const { texts, write } = writer(random, "line");
  const acknowledged: string[] = [];
  async function start() {
    write(texts.length === 0 ? 1200 : 200);
    const rows = texts.map((text, n) => JSON.stringify(n % 2 ? { text } : { text, session: `s${n >> 6}` }));
    writeFiles(box.root, { "notes.jsonl": rows.join("\n") });
    const run = launch(box, ["import", join(box.root, "notes.jsonl")]);
    const wasKilled = run.wasKilled.then((killed) => {
      if (!killed) acknowledged.push(...texts.slice(acknowledged.length));
      return killed;
    });
    return { ...run, wasKilled };
  }
  return { box, start, acknowledged, verify: () => assertSound(box, texts) };
}

/** Files are written, rewritten and deleted. The index must end as one that was made in one go. */
async function index(random: Chance): Promise<Victim> {
  const box = await sandbox();
  box.commit({ "README.md": "# Shop" });
  const source = () =>
    times(8, (n) => `export function step${n}() {\n${`  log("${random.words(8)}");\n`.repeat(12)}}\n`).join("\n");
  async function start() {
    writeFiles(box.cwd, Object.fromEntries(times(25, () => [`src/part${random.below(80)}.ts`, source()])));
    for (const _ of Array(5)) rmSync(join(box.cwd, `src/part${random.below(80)}.ts`), { force: true });
    return launch(box, ["index"]);
  }
  async function verify() {
    const fresh = await sandbox();
    await fresh.json(["index"], { cwd: box.cwd });
    for (const sql of [
      "SELECT source, text FROM entries ORDER BY 1, 2",
      "SELECT path, name, start_line FROM code_files JOIN code_symbols USING (version) ORDER BY 1, 2, 3",
    ]) {
      deepStrictEqual(box.sql(sql), fresh.sql(sql));
    }
  }
  return { box, start, acknowledged: [], verify };
}

/** There is always something to receive and something to send. */
async function sync(random: Chance): Promise<Victim> {
  const box = await sandbox();
  const other = await sandbox();
  const remote = join(box.root, "memory.git");
  box.git(["init", "-q", "--bare", remote]);
  const ours = writer(random, "ours");
  const theirs = writer(random, "theirs");
  async function start() {
    // A real remote is a server, which outlives its client and clears its own lock.
    rmSync(join(remote, "refs/heads/moorline.lock"), { force: true });
    await box.importLines(lines(ours.write(20)), ["--global"]);
    await other.importLines(lines(theirs.write(20)), ["--global"]);
    await other.json(["sync", remote]);
    return launch(box, ["sync", remote]);
  }
  async function verify() {
    await other.json(["sync", remote]);
    for (const each of [box, other]) assertSound(each, [...ours.texts, ...theirs.texts]);
  }
  return { box, start, acknowledged: ours.texts, verify };
}

/** Each run meets a store of the first schema, and has all the others to apply. */
async function migration(random: Chance): Promise<Victim> {
  const box = await sandbox();
  const { texts, write } = writer(random, "old");
  await box.importLines(lines(write(1500, 30)));
  const old = join(box.root, "old");
  openStore(old, "write", MIGRATIONS.slice(0, 1)).close();
  copyRows(storePath(box.home), storePath(old));
  async function start() {
    for (const ending of ["-wal", "-shm", "-journal"]) rmSync(storePath(box.home) + ending, { force: true });
    cpSync(storePath(old), storePath(box.home));
    return launch(box, ["list"]);
  }
  function verify() {
    deepStrictEqual(box.sql("PRAGMA user_version"), [[MIGRATIONS.length]]);
    deepStrictEqual(readdirSync(join(box.home, "backups")), ["schema-1.sqlite3"]);
  }
  return { box, start, acknowledged: texts, verify };
}

function copyRows(from: string, to: string) {
  using db = new Database(to, { safeIntegers: true });
  db.run("ATTACH ? AS newer", [from]);
  const column = (sql: string) => db.query(sql).values().flat();
  for (const table of column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'")) {
    const columns = column(`SELECT name FROM pragma_table_info('${table}', 'main')`).join();
    if (!/^sqlite/.test(table)) db.run(`REPLACE INTO main.${table} SELECT ${columns} FROM newer.${table}`);
  }
  const documents = "SELECT doc, group_concat(term, ' ') FROM newer.keyword_postings GROUP BY doc";
  db.run(`INSERT INTO main.keywords (rowid, terms) ${documents}; PRAGMA journal_mode = DELETE`);
}

export const VICTIMS = { serve, worker, import: importing, index, sync, migration };
