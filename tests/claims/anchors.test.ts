import { expect, test } from "bun:test";
import { exportAnchor, parseAnchor } from "../../src/knowledge/claims/anchoring/portable.ts";
import { notesOnFiles } from "../../src/knowledge/claims/on-file.ts";
import { verdictsFor } from "../../src/knowledge/claims/verdicts.ts";
import { openStore } from "../../src/store/db/store.ts";
import { requireEntry } from "../../src/store/entries/lookup.ts";
import { workerStatus } from "../../src/store/ipc/client.ts";
import { Workspace } from "../../src/store/projects/workspace.ts";
import { eventually } from "../support/sandbox.ts";
import { project, RETRY } from "./project.ts";

test("an anchor travels as JSON to a store whose code has moved on", async () => {
  const here = await project();
  const there = await project();
  const text = "`backoff` is capped";
  here.write({ ".env": "PIN=1234" });
  const from = await here.save(text, "--file", ".env");
  using source = openStore(here.home, "read");
  expect(exportAnchor(source, requireEntry(source, from)).claims[0].targets).toEqual([{ path: ".env" }]);
  there.write({ ".env": "PIN=1234", "src/retry.ts": RETRY.replace("5000", "9000") });
  await there.json(["import", "-", "--project", there.cwd], { stdin: (await here.run(["export"])).stdout });
  expect(await there.verdict(from)).toBe("stale: backoff in src/retry.ts changed");
});

const anchorWith = (fields: object, path = "a.ts") => ({
  branch: "main",
  commit: "abcdef0",
  anchored_at: 1,
  claims: [{ kind: "path", cited: "a", targets: [{ path }] }],
  ...fields,
});

test("an anchor from outside is checked", () => {
  expect(parseAnchor(anchorWith({ unknown: 1 }))).toEqual(anchorWith({}));
  for (const path of ["../a", "/etc/hosts", "a/../../b", ".git/config", "a\0b", ""]) {
    expect(parseAnchor(anchorWith({}, path)).claims).toMatchObject([
      { kind: "unreadable", targets: [], malformedAt: "targets.0.path" },
    ]);
  }
  expect(() => parseAnchor(anchorWith({ commit: "--all" }))).toThrow("hex");
  expect(() => parseAnchor(anchorWith({ branch: "a\nb" }))).toThrow("branch");
  expect(() => parseAnchor("text")).toThrow("anchor");
});

async function verdictWithin(ms: number, entry, store, { home, cwd }) {
  const workspace = new Workspace(store, cwd);
  const context = {
    store,
    settings: { home, mode: "trusted" },
    checkout: workspace.checkout(),
    project: workspace.project(),
  };
  return (await verdictsFor([entry], { ...context, deadline: performance.now() + ms })).get(entry.seq);
}

test("with a deadline and no worker, doubt is unchecked, and a verdict that was kept is used", async () => {
  const { save, write, verdict, home, cwd } = await project();
  const id = await save("`backoff` is capped", "--kind", "gotcha");
  write({ "src/retry.ts": RETRY.replace("5000", "9000") });
  using store = openStore(home, "peek");
  const [entry] = notesOnFiles(store, new Workspace(store, cwd).project(), ["src/retry.ts"]);
  const within = (ms: number) => verdictWithin(ms, entry, store, { home, cwd });
  expect(entry.id).toBe(id);
  expect(await within(60_000)).toMatchObject({
    status: "unchecked",
    reason: expect.stringContaining("not checked yet"),
  });
  // A verdict on a file that was written just now is not kept.
  await Bun.sleep(50);
  await verdict(id);
  expect((await within(60_000)).status).toBe("stale");
  expect((await within(-1)).status).toBe("unchecked");
});

test("a purge takes the claims along", async () => {
  const { save, json, filesHolding } = await project({ "src/acquisition.ts": "x" });
  const id = await save("The deal is in src/acquisition.ts");
  await json(["forget", id, "--purge", "--yes"]);
  expect(await filesHolding("acquisition")).toEqual([]);
});

test("a running worker settles a verdict for a reader with a deadline, and read-only mode stores none", async () => {
  const box = await project();
  const id = await box.save("`backoff` is capped");
  box.write({ "src/retry.ts": RETRY.replace("5000", "9000") });
  await Bun.sleep(50);
  expect(await box.verdict(id, { env: { MOORLINE_MODE: "read-only" } })).toStartWith("stale");
  expect(box.sql("SELECT count(*) FROM verdict_cache")).toEqual([[0]]);
  box.spawn(["worker"]);
  await eventually(() => workerStatus(box.home));
  using store = openStore(box.home, "peek");
  expect((await verdictWithin(60_000, requireEntry(store, id), store, box)).status).toBe("stale");
});
