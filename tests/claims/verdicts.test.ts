import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { project, RETRY } from "./project.ts";

test("a note on a symbol follows uncommitted edits to that symbol alone, and undoing clears it", async () => {
  const { json, write, verdict } = await project();
  const { id, claims } = await json(["remember", "`backoff` caps the wait"]);
  expect(claims).toEqual(["backoff in src/retry.ts"]);
  const after = (source: string) => write({ "src/retry.ts": source }) && verdict(id);
  expect(await verdict(id)).toBe("fresh");
  expect(await after(RETRY.replace("Math.random()", "0.5"))).toBe("fresh");
  expect(await after(`// Waits.\r\n${RETRY.replaceAll("  ", "\t").replaceAll(";\n", "\r\n")}`)).toBe("fresh");
  expect(await after(RETRY.replace("5000", "9000"))).toBe("stale: backoff in src/retry.ts changed");
  expect(await after(RETRY.replace("backoff", "delay"))).toBe("stale: backoff in src/retry.ts was renamed to delay");
  expect(await after(RETRY.slice(RETRY.indexOf("\n\n")))).toBe("contradicted: backoff is gone from src/retry.ts");
  expect(await after(RETRY)).toBe("fresh");
});

test("a path named as a place only has to exist, and one given with --file has to stay the same", async () => {
  const { save, write, remove, verdict } = await project();
  const place = await save("Retries live in src/retry.ts");
  const file = await save("Never wait longer than the gateway does", "--file", "src/retry.ts");
  write({ "src/retry.ts": RETRY.replaceAll("\n", "\r\n") });
  expect(await verdict(file)).toBe("fresh");
  write({ "src/retry.ts": `${RETRY}// More.\n` });
  expect([await verdict(place), await verdict(file)]).toEqual(["fresh", "stale: src/retry.ts changed"]);
  remove("src/retry.ts");
  for (const id of [place, file]) expect(await verdict(id)).toBe("contradicted: src/retry.ts is gone");
});

test("what moved is followed, and is stale if the note says where it was", async () => {
  const { save, write, remove, git, verdict } = await project({ "src/retry.ts": RETRY, "lib/a.py": "import os\n" });
  const symbol = await save("jitter() in src/retry.ts spreads the load");
  const unplaced = await save("jitter() spreads the load");
  const path = await save("Retries live in src/retry.ts");
  git(["mv", "src/retry.ts", "lib/waiting.ts"]);
  expect(await verdict(path)).toBe("stale: src/retry.ts moved to lib/waiting.ts");
  expect(await verdict(symbol)).toStartWith("stale: jitter moved from src/retry.ts to lib/waiting.ts");
  expect(await verdict(unplaced)).toBe("fresh");
  remove("lib/waiting.ts");
  expect(await verdict(symbol)).toStartWith("contradicted");
  write({ "lib/random.ts": "export function jitter(ms: number) { return ms; }" });
  expect(await verdict(symbol)).toContain("jitter moved from src/retry.ts to lib/random.ts and changed");
  expect(await verdict(unplaced)).toBe("stale: jitter in lib/random.ts changed");
});

const STORES = `def close():
    return 0

class Cache:
    def close(self):
        return 1

class Pool:
    def close(self):
        return 2
`;

test("namesakes are told apart by file, owner and wording, and one that was always there is no move", async () => {
  const files = { "app/stores.py": STORES, "app/net.py": "def close():\n    return 3\n" };
  const { save, write, verdict } = await project(files);
  const ids = [
    await save("`Pool.close` drains first"),
    await save("The close method of Cache flushes"),
    await save("`close` in app/stores.py is idempotent"),
    await save("close() in net.py lingers"),
  ];
  const statuses = () => Promise.all(ids.map(async (id) => (await verdict(id)).split(":")[0]));
  write({ "app/stores.py": STORES.replace("2", "22") });
  expect(await statuses()).toEqual(["stale", "fresh", "fresh", "fresh"]);
  write({ "app/stores.py": STORES.replace("0", "10"), "app/net.py": "" });
  expect(await statuses()).toEqual(["fresh", "fresh", "stale", "contradicted"]);
});

test("a constructor and a file's short name are claims like any other", async () => {
  const source = "class Pool { Pool() { size = 1; } int size; }";
  const others = Object.fromEntries([..."abcdefghij"].map((folder) => [`${folder}/Pool.java`, ""]));
  const { save, write, verdict } = await project({ ...others, "core/Pool.java": source });
  const id = await save("Pool.java is frugal: `Pool.Pool` in core/Pool.java starts small");
  expect(await verdict(id)).toBe("fresh");
  write({ "core/Pool.java": source.replace("1", "2") });
  expect(await verdict(id)).toBe("stale: Pool.Pool in core/Pool.java changed");
});

test("a name that could mean several things says so, and is in doubt when only one changes", async () => {
  const { run, write, verdict } = await project({
    "a.py": "def load():\n    pass\n",
    "b.py": "def load():\n    pass\n",
  });
  const { stdout, stderr } = await run(["remember", "`load` is lazy", "--json"]);
  expect(stderr).toContain("load could mean several things");
  write({ "a.py": "def load():\n    return 1\n" });
  expect(await verdict(JSON.parse(stdout).id)).toStartWith("unchecked: load could mean 2 things");
});

test("a dependency's version is compared with its manifest", async () => {
  const manifest = (dependencies: object) => ({ "package.json": JSON.stringify({ dependencies }) });
  const { save, write, verdict } = await project(manifest({ react: "^18.2.0" }));
  const id = await save("We are on React 18, so there is no `use` hook");
  write(manifest({ react: "^18.3.1", zod: "4" }));
  expect(await verdict(id)).toBe("fresh");
  write(manifest({ react: "^19.0.0" }));
  expect(await verdict(id)).toBe("contradicted: react in package.json is now ^19.0.0, was 18");
  write({ "package.json": "{" });
  expect(await verdict(id)).toBe("unchecked: package.json does not parse");
});

test("prose that only looks like code makes no claim", async () => {
  const source =
    "export function main() {}\nexport function build() {}\nexport function parse() {}\nconst users = [];\ninterface Row { status: string }";
  const { json } = await project({ "src/app.ts": source });
  for (const text of [
    "Use Node.js and/or Bun, see https://example.com/src/app.ts, e.g. on 12/25/2026",
    "We will add src/cache.ts with a `parse` of its own",
    "Never push to `main`; run the `build` script, and keep the `users` table small",
    "JSON.parse throws on a BOM, and PostgreSQL does not care",
    "The main build should parse quickly",
    "The parse hook and the build step in src/other.ts log a `status`",
  ]) {
    expect([text, (await json(["remember", text])).claims]).toEqual([text, []]);
  }
});

test("a file that does not parse is doubt only for what the fault could hide", async () => {
  const macros = "BEGIN_MODULE(net, {{ )\n";
  const { save, write, verdict } = await project({ "net.cc": `int port() { return 80; }\n${macros}` });
  const id = await save("port() in net.cc is fixed");
  write({ "net.cc": `int port() { return 443; }\n${macros}` });
  expect(await verdict(id)).toStartWith("stale");
  write({ "net.cc": `${macros}DEFINE(port, { return 80; )` });
  expect(await verdict(id)).toStartWith("unchecked: net.cc changed and does not parse");
});

test("a symbol in a language without a parser is never fresh once its file changes", async () => {
  const source = "package app\n\nfun chargeCard(cents: Int) = cents\n";
  const { save, write, git, verdict } = await project({ "app/Pay.kt": source });
  const id = await save("`chargeCard` in app/Pay.kt takes cents");
  expect(await verdict(id)).toBe("fresh");
  write({ "app/Pay.kt": source.replace("= cents", "= cents * 100") });
  expect(await verdict(id)).toBe("unchecked: app/Pay.kt changed, and chargeCard in it cannot be parsed");
  write({ "app/Pay.kt": "package app" });
  expect(await verdict(id)).toBe("contradicted: chargeCard is gone from app/Pay.kt");
  write({ "app/Pay.kt": source });
  git(["mv", "app/Pay.kt", "app/Card.kt"]);
  expect(await verdict(id)).toStartWith("stale: chargeCard moved from app/Pay.kt to app/Card.kt");
});

test("a chunk of code shows its lines, and is stale once its file has other text", async () => {
  const { json, run, write } = await project();
  await json(["index", "--wait"]);
  const hit = async () => (await json(["search", "backoff", "--in", "code"])).hits[0];
  expect(await hit()).toMatchObject({ source: "src/retry.ts", start_line: 1, status: "fresh" });
  expect((await run(["search", "backoff"])).stdout).toMatch(/chunk src\/retry\.ts:1-\d/);
  write({ "src/retry.ts": RETRY.replace("5000", "9000") });
  expect((await hit()).status).toBe("stale");
});

test("a contradicted note ranks lower, gives up its place, and is never shown without its warning", async () => {
  const { save, remove, found, run, json, mcp } = await project({ "src/old.ts": "old", "src/new.ts": "new" });
  const current = "Our http client is now built from the parts in src/new.ts";
  const old = "The http client is src/old.ts";
  await save(current);
  const id = await save(old);
  expect(await found("http client")).toEqual([old, current]);
  const { call } = await mcp();
  remove("src/old.ts");
  expect(await found("http client")).toEqual([current, old]);
  expect(await found("http client", ["--limit", "1"])).toEqual([current]);
  const [, sunk] = (await json(["search", "http client", "--explain"])).hits;
  expect(sunk.parts.verdict).toBeCloseTo(-sunk.score, 3);
  expect((await run(["search", "http client", "--explain"])).stdout).toMatch(/score [\d.]+: keywords \+.*verdict -/);
  const warning = "CONTRADICTED: src/old.ts is gone";
  for (const args of [["search", "http"], ["search"], ["list"], ["get", id]]) {
    expect((await run(args)).stdout).toContain(warning);
  }
  expect((await call("search", { query: "http" })).text).toContain(warning);
  const restricted = await run(["search", "http", "--json"], { env: { MOORLINE_MODE: "restricted" } });
  expect(restricted.stdout).toContain("contradicted");
  expect(restricted.stdout).not.toContain("old.ts");
});

test("a message is flagged only when a path that this repository had is gone", async () => {
  const { importLines, json, git, commit } = await project({ "src/old.ts": "a", "src/kept.ts": "b" });
  const texts = ["zebra: I edited src/old.ts", "zebra: see src/kept.ts", "zebra: their repo has lib/other.ts"];
  await importLines(texts.map((text) => ({ text, session: "s" })));
  git(["rm", "-q", "src/old.ts"]);
  for (const step of [() => {}, () => commit({})]) {
    step();
    const { hits } = await json(["search", "zebra"]);
    const statuses = texts.map((text) => hits.find((hit) => hit.text === text).status);
    expect(statuses).toEqual(["contradicted", "unchecked", "unchecked"]);
  }
});

test("an imported note is anchored at the commit of its date, and with no date it stays unchecked", async () => {
  const box = await sandbox({ env: { GIT_COMMITTER_DATE: "2024-01-01T00:00:00Z" } });
  box.commit({ "src/retry.ts": RETRY });
  box.env.GIT_COMMITTER_DATE = "2024-06-01T00:00:00Z";
  box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
  const dates = { before: "2023-01-01", between: "2024-03-01", after: "2024-09-01", undated: undefined };
  await box.importLines(
    Object.entries(dates).map(([source, created_at]) => ({ text: "`backoff` is capped", source, created_at })),
  );
  const { hits } = await box.json(["search", "backoff"]);
  expect(Object.fromEntries(hits.map(({ source, status }) => [source, status]))).toEqual({
    before: "unchecked",
    between: "stale",
    after: "fresh",
    undated: "unchecked",
  });
});

test("a folder outside git is checked too, and --file is read from where the user stands", async () => {
  const { cwd, root, json } = await sandbox();
  writeFiles(cwd, { "src/retry.ts": RETRY });
  symlinkSync(cwd, join(root, "link"));
  const { id, claims } = await json(["remember", "backoff() is capped", "--file", join(root, "link/src/retry.ts:2")]);
  expect(claims).toEqual(["src/retry.ts", "backoff in src/retry.ts"]);
  writeFiles(cwd, { "src/retry.ts": "" });
  expect((await json(["get", id])).status).toBe("contradicted");

  const repo = await project();
  const saved = await repo.json(["remember", "Mind the cap", "--file", "retry.ts"], { cwd: join(repo.cwd, "src") });
  expect(saved.claims).toEqual(["src/retry.ts"]);
});

test("a file that is missing costs no save, and one outside the project is refused", async () => {
  const { run, json, root } = await project();
  const missing = await run(["remember", "Soon", "--file", "src/later.ts"]);
  expect(missing).toMatchObject({ code: 0, stderr: expect.stringContaining("src/later.ts does not exist") });
  mkdirSync(join(root, "elsewhere"));
  for (const path of ["../elsewhere", join(root, "elsewhere/a.ts"), ".git/config"]) {
    expect(await run(["remember", "No", "--file", path])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not a file of the project"),
    });
  }
  expect((await run(["remember", "No", "--global", "--file", "src/retry.ts"])).code).toBe(2);
  expect((await json(["list"])).total).toBe(1);
});
