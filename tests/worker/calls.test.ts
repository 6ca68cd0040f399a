import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/base/settings.ts";
import { openStore, storePath } from "../../src/store/db/store.ts";
import { replyWithin, runningWorkerClient, stopWorker, WorkerUnavailable } from "../../src/store/ipc/client.ts";
import { STATUS_LEAVING, socketPath } from "../../src/store/ipc/protocol.ts";
import { locateCheckout } from "../../src/store/projects/checkout.ts";
import { findProject } from "../../src/store/projects/identify.ts";
import { testModels } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

/** Asks the worker whose socket is in `folder`, with no fallback in this process. */
async function recallFrom(folder: string, box, prompt: string) {
  using store = openStore(box.home, "peek");
  const checkout = locateCheckout(box.cwd);
  const project = findProject(store, checkout);
  const request = {
    settings: loadSettings(box.env),
    checkout,
    project,
    prompt,
    except: [],
    leftMs: 60_000,
    zone: "UTC",
  };
  return (await runningWorkerClient(folder, 60_000).recall(request)).map(({ line }) => line);
}

test("the worker searches by meaning and parses code for a prompt without using its own socket", async () => {
  const box = await sandbox({ model: true });
  box.commit({ "src/db.ts": "export function connect() {\n  return 1;\n}\n" });
  const note =
    "We keep invoices in Postgres rather than Mongo, for transactions across accounts; see `connect` in src/db.ts.";
  await box.json(["remember", note, "--wait"]);
  writeFiles(box.cwd, { "src/db.ts": "export function open() {\n  connect;\n  return 2;\n}\n" });
  const elsewhere = tempFolder();
  renameSync(socketPath(box.home), socketPath(elsewhere));
  try {
    const lines = await recallFrom(elsewhere, box, "Which database holds the billing records?");
    expect(lines).toEqual([expect.stringMatching(/CONTRADICTED: .*connect.*Postgres/)]);
  } finally {
    renameSync(socketPath(elsewhere), socketPath(box.home));
  }
});

test("a worker whose model does not load answers a prompt by keyword", async () => {
  const models = tempFolder();
  cpSync(join(await testModels(), "all-MiniLM-L6-v2"), join(models, "all-MiniLM-L6-v2"), { recursive: true });
  const weights = join(models, "all-MiniLM-L6-v2/onnx/model_quantized.onnx");
  writeFileSync(weights, readFileSync(weights).fill(7, 5000, 6000));
  const box = await sandbox({ env: { MOORLINE_MODELS: models } });
  await box.json(["remember", "Terraform makes the logs bucket."]);
  expect(await box.json(["search", "bucket"])).toMatchObject({ semantic: false });
  expect(await recallFrom(box.home, box, "which Terraform bucket?")).toEqual([expect.stringContaining("logs bucket")]);
});

test("a call fails if no worker is running, or if the worker does not know it", async () => {
  const box = await sandbox({ model: true });
  const worker = runningWorkerClient(box.home, 60_000);
  await expect(worker.status()).rejects.toBeInstanceOf(WorkerUnavailable);
  await box.json(["remember", "A note", "--wait"]);
  expect(await worker.status()).toMatchObject({ problem: null });
  for (const name of ["runJobs", "constructor"])
    await expect(worker[name]()).rejects.toThrow("does not know this call");
});

test("stopping a worker that is already leaving waits until it has closed the store", async () => {
  const home = tempFolder();
  const leaving = Bun.serve({
    unix: socketPath(home),
    fetch() {
      setTimeout(() => rmSync(socketPath(home)), 100);
      return new Response(null, { status: STATUS_LEAVING });
    },
  });
  try {
    expect([await stopWorker(home), existsSync(socketPath(home))]).toEqual([undefined, false]);
  } finally {
    leaving.stop(true);
  }
});

test("a stopped worker has closed the store, even if a call was under way", async () => {
  const box = await sandbox({ model: true });
  await box.json(["remember", "Invoices are kept for ten years.", "--wait"]);
  const caller = await Bun.connect({ unix: socketPath(box.home), socket: { data() {} } });
  try {
    caller.write("POST /wake HTTP/1.1\r\nHost: worker\r\nContent-Length: 2\r\n\r\n{");
    const pid = await stopWorker(box.home);
    expect(pid).toBeNumber();
    // The last connection to close empties the write-ahead log.
    expect(Bun.file(`${storePath(box.home)}-wal`).size).toBe(0);
  } finally {
    caller.end();
  }
});

test("a direct call that fails or is late gives no reply", async () => {
  expect(await replyWithin(0, new Promise(() => {}))).toBeUndefined();
  expect(await replyWithin(60_000, Promise.reject(new Error("broken")))).toBeUndefined();
  expect(await replyWithin(0, Promise.resolve([]))).toEqual([]);
});
