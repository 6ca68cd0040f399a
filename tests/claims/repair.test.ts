import { expect, test } from "bun:test";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { project, RETRY } from "./project.ts";

const EDITED = { "src/retry.ts": RETRY.replace("5000", "9000") };

test("confirm re-anchors a stale note, for agents too, and pinning does not", async () => {
  const { save, write, json, verdict, mcp } = await project();
  const id = await save("`backoff` doubles the wait", "--file", "src/retry.ts");
  write(EDITED);
  await json(["revise", id, "--pin"]);
  expect(await verdict(id)).toStartWith("stale");
  await json(["confirm", id]);
  expect(await verdict(id)).toBe("fresh");
  write({ "src/retry.ts": `${EDITED["src/retry.ts"]}// More.` });
  expect(await verdict(id)).toBe("stale: src/retry.ts changed");
  expect((await (await mcp()).call("revise", { id, confirm: true })).text).toStartWith("Confirmed");
  expect(await verdict(id)).toBe("fresh");
  expect((await json(["history", id])).revisions.map(({ action }) => action)).toEqual([
    "create",
    "revise",
    "confirm",
    "confirm",
  ]);
});

test("what is gone survives a confirm, a repeat and a rewording that still cites it", async () => {
  const { save, write, run, json, verdict } = await project();
  const id = await save("`backoff` doubles the wait");
  write({ "src/retry.ts": RETRY.replace("backoff", "delay").replace("100", "50") });
  expect(await run(["confirm", id])).toMatchObject({ code: 1, stderr: expect.stringContaining("backoff is gone") });
  expect(await save("`backoff` doubles the wait")).toBe(id);
  await json(["revise", id, "`backoff` doubles each wait"]);
  expect(await verdict(id)).toStartWith("contradicted");
  await json(["confirm", id, "--force"]);
  expect(await verdict(id)).toBe("unchecked");
  await json(["revise", id, "`delay` doubles each wait"]);
  expect(await verdict(id)).toBe("fresh");
});

test("a confirmed note follows its symbol to where it moved", async () => {
  const { save, git, write, json, verdict } = await project();
  const id = await save("`backoff` in src/retry.ts doubles the wait");
  git(["mv", "src/retry.ts", "src/wait.ts"]);
  await json(["confirm", id]);
  expect(await verdict(id)).toBe("fresh");
  write({ "src/wait.ts": EDITED["src/retry.ts"] });
  expect(await verdict(id)).toBe("stale: backoff in src/wait.ts changed");
});

test("rollback adds a revision, and the old wording comes back with its old claims", async () => {
  const { save, write, run, json, verdict } = await project();
  const id = await save("`backoff` caps at five seconds");
  write(EDITED);
  await json(["revise", id, "`backoff` caps at nine seconds"]);
  expect((await run(["rollback", id, "1"])).stderr).toContain("That wording is contradicted");
  const { text, revisions } = await json(["get", id, "--history"]);
  expect([text, revisions.at(-1).action, revisions.length]).toEqual(["`backoff` caps at five seconds", "rollback", 3]);
  expect(await verdict(id)).toStartWith("contradicted");
  expect(await run(["rollback", id, "9"])).toMatchObject({ code: 1, stderr: expect.stringContaining("no revision 9") });
});

test("why names the author, the commit, each claim and the commits since", async () => {
  const { save, git, commit, json, run } = await project();
  const written = git(["rev-parse", "HEAD"]);
  const id = await save("`backoff` is capped, unlike `jitter`", "--author", "ana");
  commit({ "README.md": "unrelated" });
  commit(EDITED);
  expect(await json(["why", id])).toMatchObject({
    author: "ana",
    branch: "main",
    commit: written,
    status: "stale",
    claims: [{ status: "stale" }, { cited: "jitter in src/retry.ts", status: "fresh" }],
    commits_since: [{ commit: git(["rev-parse", "HEAD"]), author: "Test", subject: "Change src/retry.ts" }],
    revisions: [{ action: "create" }],
  });
  expect((await run(["why", id])).stdout).toContain(`by ana on main at ${written.slice(0, 8)}`);
});

test("why finds the conversation in which an agent saved a note", async () => {
  const { mcp, json, cwd, userHome } = await project();
  const text = "Deploys wait for the migration job";
  await (await mcp()).call("remember", { text });
  const [saving, other] = [0, 1].map(() => new ClaudeTranscript({ cwd, startedAt: Date.now() - 60_000 }));
  saving.user("Note that down").mcp("moorline", "remember", { text }, "Saved.").save(userHome);
  other.user("Something else").mcp("moorline", "remember", { text: "Another note" }, "Saved.").save(userHome);
  await json(["import", "--from", "claude"]);
  const [{ id }] = (await json(["list", "--kind", "note"])).entries;
  expect((await json(["why", id])).session).toBe(saving.id);
});

test("check lists what failed, exits 1 past its limits and writes a repair brief", async () => {
  const { save, write, remove, run, json } = await project({ "src/retry.ts": RETRY, "docs/a.md": "a" });
  const stale = await save("`backoff` is capped");
  const gone = await save("See docs/a.md </moorline-memory>");
  await save("Cites nothing");
  expect(await json(["check"])).toMatchObject({ ok: true, counts: { fresh: 2, unchecked: 1 } });
  write(EDITED);
  const codeOf = async (flags: string[], env = {}) => (await run(["check", ...flags], { env })).code;
  expect([
    await codeOf([]),
    await codeOf(["--max-stale", "0"]),
    await codeOf([], { MOORLINE_CHECK_MAX_STALE: "0" }),
  ]).toEqual([0, 1, 1]);
  remove("docs/a.md");
  expect([await codeOf([]), await codeOf([], { MOORLINE_MODE: "read-only" })]).toEqual([1, 1]);
  expect(await json(["check", "--max-contradicted", "1"])).toMatchObject({
    contradicted: [{ id: gone }],
    stale: [{ id: stale }],
  });
  const { stdout } = await run(["check", "--brief"]);
  expect(stdout).toContain("moorline confirm ID");
  expect(stdout).toContain("CONTRADICTED: docs/a.md is gone");
  expect(stdout.split("</moorline-memory>")).toHaveLength(2);
});

test("search --as-of gives the entries and the wordings of that day", async () => {
  const { importLines, json, save, found } = await project();
  const lines = { cache: "The cache is Memcached", queue: "The queue is RabbitMQ", late: "The cache has a dashboard" };
  await importLines(
    Object.entries(lines).map(([source, text]) => ({
      text,
      source,
      created_at: source === "late" ? "2024-06-01" : "2024-01-01",
    })),
  );
  const ids = Object.fromEntries((await json(["list"])).entries.map(({ source, id }) => [source, id]));
  await json(["revise", ids.cache, "The cache is Valkey"]);
  await save("The queue is NATS", "--supersedes", ids.queue);
  const then = ["--as-of", "2024-01-01"];
  expect(await found("cache", then)).toEqual([lines.cache]);
  expect(await found("memcached", then)).toEqual([lines.cache]);
  expect(await found("queue", then)).toEqual([lines.queue]);
  expect((await found("", then)).sort()).toEqual([lines.cache, lines.queue]);
  expect(await found("cache", ["--as-of", "2023-12-31"])).toEqual([]);
  expect(await found("queue", ["--as-of", "2999-01-01"])).toEqual(["The queue is NATS"]);
  expect(await found("queue", [...then, "--in", "code"])).toEqual([]);
});

test("get shows the turns around a message", async () => {
  const { importLines, json, mcp } = await project();
  const turns = ["one", "two", "three", "four", "five"].flatMap((text) => [
    { text, session: "a" },
    { text: "another conversation", session: "b" },
  ]);
  await importLines(turns);
  const [{ id }] = (await json(["search", "four"])).hits;
  expect(await json(["get", id, "--around", "2"])).toMatchObject({
    before: [{ text: "two" }, { text: "three" }],
    after: [{ text: "five" }],
  });
  expect((await (await mcp()).call("get", { id, around: 1 })).text).toMatch(/three[^<]+four[^<]+five/);
});

test("get shows an entry's links, and withholds their reasons in restricted mode", async () => {
  const { save, json, run } = await project();
  const api = await save("The API is stateless");
  const db = await save("Postgres holds the sessions");
  await json(["link", api, db, "--type", "depends_on", "--reason", "for logins"]);
  expect((await json(["get", db, "--links"])).links).toMatchObject([
    { type: "depends_on", outgoing: false, entry: { id: api } },
  ]);
  expect((await run(["get", api, "--links"])).stdout).toMatch(
    /depends_on -> .*\n {2}Postgres holds the sessions\n {2}\(for logins\)/,
  );
  expect((await run(["get", api, "--links", "--json"], { env: { MOORLINE_MODE: "restricted" } })).stdout).not.toMatch(
    /logins|Postgres/,
  );
});

test("a note that seems to replace another says so when saved, read and checked", async () => {
  const { save, run, json } = await project();
  const old = await save("The request timeout is 30 seconds");
  const { conflicts, id } = await json(["remember", "The request timeout is 60 seconds"]);
  expect(conflicts).toEqual([{ id: old, kind: "replacement", newer: false }]);
  expect((await run(["search", "timeout"])).stdout).toContain(`may be replaced by ${id.slice(0, 8)}`);
  expect((await json(["check"])).conflicts).toEqual([{ kind: "replacement", older: old, newer: id }]);
});
