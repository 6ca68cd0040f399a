import { expect, test } from "bun:test";
import { cpSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { socketPath, VERSION_HEADER } from "../../src/store/ipc/protocol.ts";
import { testModels } from "../support/models.ts";
import { EXECUTABLE, eventually, isRunning, sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

const NOTE = "We chose Postgres over MongoDB";
const workerOf = async (box) => (await box.json(["status"])).worker;

test("clients that only shake hands start no worker and open no store", async () => {
  const box = await sandbox({ model: true });
  const servers = await Promise.all(Array.from({ length: 8 }, () => box.mcp()));
  for (const { client } of servers) await client.listTools();
  expect(await Bun.file(join(box.home, "memory.sqlite3")).exists()).toBe(false);
  expect(await workerOf(box)).toBeNull();
});

test("the handshake does not touch a backlog of 20,000 unembedded entries", async () => {
  const box = await sandbox({ model: true });
  const noModel = { env: { MOORLINE_MODELS: box.root } };
  await box.importLines(
    Array.from({ length: 20_000 }, (_, n) => ({ text: `entry ${n}` })),
    [],
    noModel,
  );
  const { client } = await box.mcp();

  expect((await client.listTools()).tools).not.toBeEmpty();
  expect(await box.json(["status"], noModel)).toMatchObject({ pending: 20_000, worker: null });
});

test("a note is embedded ahead of a bulk import", async () => {
  const box = await sandbox({ model: true });
  await box.importLines(
    Array.from({ length: 20_000 }, (_, n) => ({ text: `Weather report ${n}. ${"It rained. ".repeat(30)}` })),
  );
  await box.json(["remember", NOTE]);
  await eventually(async () => (await box.found("which database?")).includes(NOTE));
  expect((await box.json(["status"])).pending).toBeGreaterThan(10_000);
});

test("fifty servers share one worker, and none of them outlives its client or the idle limit", async () => {
  const box = await sandbox({ model: true, env: { MOORLINE_IDLE_SECONDS: "5" } });
  const search = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "search", arguments: { query: "x" } } };
  const servers: number[] = [];
  const workers = new Set<number>();
  for (let wave = 0; wave < 5; wave++) {
    // The parent holds the server's stdin, as a client does. Half end by closing it, and half are killed.
    const parents = Array.from({ length: 10 }, () => {
      const script = 'exec 3> >(exec "$0" serve); echo $! >&2; exec cat >&3';
      return Bun.spawn(["bash", "-c", script, EXECUTABLE], {
        cwd: box.cwd,
        env: box.env,
        stdin: "pipe",
        stderr: "pipe",
      });
    });
    await Promise.all(
      parents.map(async (parent, index) => {
        parent.stdin.write(`${JSON.stringify(search)}\n`);
        servers.push(Number(Buffer.from((await parent.stderr.getReader().read()).value)));
        await parent.stdout.getReader().read();
        if (index % 2) parent.kill("SIGKILL");
        else parent.stdin.end();
      }),
    );
    workers.add((await eventually(() => workerOf(box))).pid);
  }
  expect(servers.filter(Number.isInteger)).toHaveLength(50);
  expect(workers.size).toBe(1);
  await eventually(() => ![...servers, ...workers].some(isRunning));
  expect(await workerOf(box)).toBeNull();
});

test("a worker killed in mid-queue is replaced, and no job is lost", async () => {
  const box = await sandbox({ model: true });
  await box.importLines(Array.from({ length: 400 }, (_, n) => ({ text: `Report ${n}. ${"It rained. ".repeat(20)}` })));
  await eventually(() => box.sql("SELECT count(*) FROM vectors")[0][0]);
  const { pid } = await workerOf(box);
  process.kill(pid, "SIGKILL");

  const after = await box.json(["status", "--wait"]);
  expect(after.pending).toBe(0);
  expect(after.worker.pid).not.toBe(pid);
  expect(box.sql("SELECT count(*) FROM vectors")).toEqual([[400]]);
});

test("only a newer version replaces a running worker", async () => {
  const box = await sandbox({ model: true });
  await box.json(["remember", NOTE, "--wait"]);
  const { pid } = await workerOf(box);
  const callAs = (version: string) =>
    fetch("http://localhost/status", {
      unix: socketPath(box.home),
      method: "POST",
      body: "{}",
      headers: { [VERSION_HEADER]: version },
    });

  expect(await (await callAs("0.0.1")).json()).toMatchObject({ pid });
  expect((await callAs("999.0.0")).ok).toBe(false);
  await eventually(() => !isRunning(pid));
});

test("a home too deep for a socket path still gets a worker", async () => {
  const box = await sandbox({ model: true, env: { MOORLINE_HOME: join(tempFolder(), "deep ".repeat(30)) } });
  await box.json(["remember", NOTE, "--wait"]);
  expect(await box.found("which database?")).toEqual([NOTE]);
});

test("a home reached by a short path and by a long one has one worker", async () => {
  const deep = join(tempFolder(), "deep ".repeat(30));
  const short = join(tempFolder(), "home");
  const box = await sandbox({ model: true, env: { MOORLINE_HOME: deep } });
  await box.json(["remember", NOTE, "--wait"]);
  symlinkSync(deep, short);
  const { semantic, hits } = await box.json(["search", "which database?"], { env: { MOORLINE_HOME: short } });
  expect([semantic, hits[0].text]).toEqual([true, NOTE]);
});

test.each(["remember", "revise"])("%s --wait waits for its own note, and not for a backlog", async (command) => {
  const box = await sandbox({ model: true });
  const { id } = await box.json(["remember", "A first wording.", "--wait"]);
  const text = (line: number) => `Line ${line} of a long conversation. ${"It goes on about the weather. ".repeat(30)}`;
  // The model reads what a person said, so these take far longer than the note.
  const said = (line: number) => ({ text: text(line), session: "backlog", speaker: "user" });
  await box.importLines(Array.from({ length: 3000 }, (_, line) => said(line)));
  await box.json([...(command === "revise" ? [command, id] : [command]), NOTE, "--wait"]);
  expect(box.sql("SELECT count(*) FROM jobs")[0][0]).toBeGreaterThan(0);
  expect(await box.found("which database?", ["--in", "notes"])).toContain(NOTE);
});

test.each(["native", "wasm"])("the setting can force the %s runtime in the executable", async (runtime) => {
  const box = await sandbox({ model: true, env: { MOORLINE_RUNTIME: runtime } });
  await box.json(["remember", NOTE, "--wait"]);
  expect(await box.found("which database?")).toEqual([NOTE]);
  expect(await workerOf(box)).toMatchObject({ runtime });
});

test("a change of model at equal dimensions re-embeds everything, and an unknown one is an error", async () => {
  const box = await sandbox({ model: true });
  const other = "paraphrase-multilingual-MiniLM-L12-v2";
  await testModels(other);
  await box.importLines([{ text: NOTE }, { text: "Lunch is at noon" }], ["--wait"]);
  writeFileSync(join(box.home, "config.toml"), `model = "${other}"`);

  await box.found("anything");
  await box.json(["status", "--wait"]);
  expect(box.sql("SELECT model, count(*) FROM vectors GROUP BY model")).toEqual([[expect.stringContaining(other), 2]]);
  expect((await box.found("когда обед?"))[0]).toBe("Lunch is at noon");

  writeFileSync(join(box.home, "config.toml"), 'model = "no-such-model"');
  expect(await box.run(["search", "x"])).toMatchObject({ code: 1, stderr: expect.stringContaining("no-such-model") });
});

test.each(["cut", "flipped"])("with a %s model file, search says so and stdout stays JSON-RPC", async (damage) => {
  const models = tempFolder();
  cpSync(join(await testModels(), "all-MiniLM-L6-v2"), join(models, "all-MiniLM-L6-v2"), { recursive: true });
  const weights = join(models, "all-MiniLM-L6-v2/onnx/model_quantized.onnx");
  if (damage === "cut") truncateSync(weights, 1000);
  else writeFileSync(weights, readFileSync(weights).fill(7, 5000, 6000));
  const box = await sandbox({ env: { MOORLINE_MODELS: models, DEBUG: "*" } });
  const calls = [
    { name: "remember", arguments: { text: NOTE } },
    { name: "search", arguments: { query: "postgres" } },
  ];
  const stdin = calls
    .map((params, id) => JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }))
    .join("\n");
  await box.json(["remember", NOTE]);

  const replies = (await box.run(["serve"], { stdin })).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies.map(({ jsonrpc }) => jsonrpc)).toEqual(["2.0", "2.0"]);
  expect(replies.find(({ id }) => id === 1).result.content[0].text).toMatch(/Postgres.*keyword only/s);
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +model/) });
});
