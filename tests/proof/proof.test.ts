import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { mismatches } from "../../src/extras/proof/api.ts";
import { loopbackOrigin } from "../../src/extras/proof/app.ts";
import { parseContract } from "../../src/extras/proof/contract.ts";
import { approve } from "../support/approving.ts";
import { writeFiles } from "../support/temp.ts";
import { CONTRACT, loopbackServer, page, redirect } from "./fixture-app.ts";
import { projectWith, prove } from "./proving.ts";

const ONE_CALL = 'api = [{ path = "/" }]\n';
const parse = (text: string | Uint8Array) => parseContract(Buffer.from(text), { PROOF_KEY: "key", SECRET: "s" });

test("a report replaces an earlier report, and no other file", async () => {
  await using app = loopbackServer();
  const box = await projectWith(ONE_CALL);
  for (let run = 0; run < 2; run++) await prove(box, app.origin, ["--html", "out.html"]);
  writeFiles(box.cwd, { "index.html": "<h1>Mine</h1>" });
  expect((await box.run(["proof", app.origin, "--html", "index.html"])).stderr).toContain("not an earlier report");
  expect(await Bun.file(`${box.cwd}/index.html`).text()).toBe("<h1>Mine</h1>");
});

test("evidence is a note that goes stale with the files, and not with a commit, a report or a touch", async () => {
  await using app = loopbackServer();
  const box = await projectWith(ONE_CALL);
  writeFiles(box.cwd, { "src/app.js": "serve(2);\n" });
  const { id, note } = await prove(box, app.origin, ["--html", "out.html"]);
  box.commit({ "src/app.js": "serve(2);\n", ".moorline/notes/a.md": "A shared note\n", "next.html": "" });
  expect((await box.json(["search", "app proof"])).hits[0]).toMatchObject({ id: note, status: "fresh" });

  box.commit({ "src/app.js": "serve(3);\n", "src/new.js": "" });
  const stale = { status: "stale", reason: "src/app.js and 1 more changed since the run" };
  expect(await box.json(["proof", "show", id.slice(0, 6)])).toMatchObject({ id, outcome: "passed", ...stale });
  expect((await box.json(["review"])).stale).toMatchObject([{ id: note, ...stale }]);
  expect((await box.run(["proof", "report"])).stdout).toContain(`stale: ${stale.reason}`);
  expect((await box.run(["confirm", note])).stderr).toContain("only a new run");

  await prove(box, app.origin);
  expect((await box.json(["proof", "list"])).runs.map(({ status }) => status)).toEqual(["fresh", "stale"]);
  await box.json(["revise", note, "All is well, and always was"]);
  expect((await box.json(["get", note])).status).toBe("unchecked");
});

test("`covers` narrows what makes evidence stale", async () => {
  await using app = loopbackServer();
  const box = await projectWith(`covers = ["src/"]\n${ONE_CALL}`);
  await prove(box, app.origin);
  box.commit({ "README.md": "Words" });
  expect((await box.json(["proof", "show"])).status).toBe("fresh");
  box.commit({ ".moorline/proof.toml": `covers = ["lib"]\n${ONE_CALL}` });
  expect((await box.json(["proof", "show"])).status).toBe("stale");
  expect((await box.run(["proof", app.origin])).stderr).toContain("matches no file");
  box.commit({ ".moorline/proof.toml": `covers = [".", "/src", "./src/", "srcc"]\n${ONE_CALL}` });
  expect((await box.run(["proof", app.origin])).stderr).toContain('"srcc" under `covers`');
});

test("a body and an expectation may be written out as JSON", async () => {
  await using app = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => Response.json({ type: request.headers.get("content-type"), got: await request.json() }),
  });
  const call = (name: string, json: string) =>
    `[[api]]\nname = "${name}"\nmethod = "POST"\npath = "/"\nbody = '{"due": null}'\njson = '${json}'\n`;
  const box = await projectWith(
    call("right", '{"type": "application/json", "got": {"due": null}}') + call("wrong", '{"got": {"due": 1}}'),
  );
  expect((await prove(box, app.url.origin)).failed).toEqual({ wrong: ["$.got.due is null, not 1"] });
});

test("no browser and an unapproved test command are untested, never passed", async () => {
  await using app = loopbackServer();
  const box = await projectWith(`${ONE_CALL}browser = [{ steps = [{ visit = "/" }] }]\ntest.command = "touch ../ran"`);
  const env = { MOORLINE_PROOF_BROWSER: join(box.root, "no-browser") };
  const outcomes = async () => {
    const { code, outcome, checks } = await prove(box, app.origin, [], env);
    return [code, outcome, checks.map((check) => check.outcome), existsSync(join(box.root, "ran"))];
  };
  expect(await outcomes()).toEqual([1, "untested", ["passed", "untested", "untested"], false]);
  await approve(box, "touch ../ran");
  expect(await outcomes()).toEqual([1, "untested", ["passed", "untested", "passed"], true]);
});

test("the crawl and the load run keep to their bounds", async () => {
  await using app = loopbackServer(async ({ url }) => {
    const { pathname } = new URL(url);
    if (pathname === "/slow") await Bun.sleep(20);
    return pathname === "/loop" ? redirect("/loop") : page(`<a href="/loop"></a><a href="${pathname}x"></a>`);
  });
  const box = await projectWith(
    'crawl.limit = 6\nload = { path = "/slow", requests = 12, concurrency = 3, p95_ms = 1 }',
  );
  const { failed, checks } = await prove(box, app.origin);
  expect(failed).toMatchObject({
    "/loop": ["it redirects more than 10 times", "linked from /"],
    "GET /slow, 3 at a time": ["p95 is over the limit of 1 ms", expect.any(String)],
  });
  expect(checks[1]).toMatchObject({ name: "5 addresses answered", details: [expect.stringContaining("stopped at")] });
  expect(app.paths().filter((path) => path === "/slow")).toHaveLength(12);
  expect(app.seen.mostOpen).toBeLessThanOrEqual(3);
});

test("an app that hangs fails its check, and one that is not running leaves no evidence", async () => {
  const app = loopbackServer(
    ({ signal }) => new Promise((end) => signal.addEventListener("abort", () => end(page("")))),
  );
  const box = await projectWith(`wait_seconds = 0.2\n${ONE_CALL}`);
  expect((await prove(box, app.origin)).failed).toEqual({ "GET /": ["no answer within 0.2 s"] });
  await app[Symbol.asyncDispose]();
  expect(await box.run(["proof", app.origin])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Start the app"),
  });
  expect((await box.json(["proof", "list"])).runs).toHaveLength(1);
});

test("runs are refused in restricted mode, follow a merge, and are purged with their note", async () => {
  await using app = loopbackServer(() => new Response("numbat", { status: 500 }));
  const box = await projectWith(ONE_CALL);
  const { note } = await prove(box, app.origin);
  for (const name of ["list", "show", "report"]) {
    expect((await box.run(["proof", name], { env: { MOORLINE_MODE: "restricted" } })).stderr).toContain("refused");
  }
  await box.json(["remember", "Elsewhere", "--project", "other"]);
  await box.json(["project", "merge", "project", "other"]);
  expect((await box.json(["proof", "show", "--project", "other"])).checks[0].details).toContain("body: numbat");
  await box.json(["forget", note, "--purge", "--yes"]);
  expect(await box.filesHolding("numbat")).toEqual([]);
});

// These two only parse: no request is made.
test.each([
  ["3000", "http://localhost:3000"],
  [" LOCALHOST:3000/ ", "http://localhost:3000"],
  ["https://127.0.0.1:8443", "https://127.0.0.1:8443"],
  ["[::1]:80", "http://[::1]"],
])("%s is the origin %s", (given, origin) => expect(loopbackOrigin(given).origin).toBe(origin));

test.each([
  "example.invalid",
  "localhost.example.invalid",
  "127.0.0.1@example.invalid",
  "ftp://localhost",
  "",
  "a:b@localhost",
  "localhost/admin",
])("%p is refused as an origin", (given) =>
  expect(() => loopbackOrigin(given)).toThrow(/only an app on this machine|origin alone/),
);

test.each([
  ["", "checks nothing"],
  ["[crawl", "TOML"],
  ['url = "http://localhost:1"\n[crawl]', 'It does not take "url"'],
  ['api = [{ path = "//example.invalid/" }]', "In api #1 path: expected a path of the app"],
  ['api = [{ path = "/\\t/example.invalid/" }]', "expected a path of the app"],
  ['api = [{ path = "/", body = "x" }]', "needs a method"],
  ['headers.Host = "example.invalid"\n[crawl]', "without Host"],
  ['headers.A = "$\u007bPROOF_OTHER}"\n[crawl]', "needs the variable PROOF_OTHER"],
  ['browser = [{ steps = [{ click = "a" }] }]', "as the first step"],
  ['browser = [{ steps = [{ visit = "/" }, { clik = "a" }] }]', "In browser #1 steps #2"],
  ["[crawl]\nwait_seconds = 3", "wait_seconds is for the whole contract. Move it above"],
  ['api = [{ name = "Home" }]', "In api #1 path: it is missing"],
  ["load.requests = 1000000", "5000"],
  ['test.command = "true\\nfalse"', "one plain line"],
  [Buffer.from("\ufeff[crawl]", "utf16le"), "Save it as UTF-8"],
])("the contract %p is refused", (text, message) => expect(() => parse(text)).toThrow(message));

test("a contract reads the same with a BOM and CRLF, and gets no variable but its own", () => {
  expect(parse(`\ufeff${CONTRACT.replaceAll("\n", "\r\n")}`)).toEqual(parse(CONTRACT));
  expect(parse(`headers.A = "\${SECRET} \${PROOF_KEY}"\n[crawl]`).headers.A).toBe(`\${SECRET} key`);
});

test("JSON matches itself and what has more keys, and not what has another value", () => {
  const value = fc.jsonValue({ maxDepth: 3 });
  const property = fc.property(value, value, (one, other) => {
    expect(mismatches({ a: [one] }, { a: [structuredClone(one)], b: other }, "$")).toEqual([]);
    expect(mismatches({ a: [one, 1] }, { a: [one, "1"] }, "$")).toEqual(['$.a[1] is "1", not 1']);
  });
  fc.assert(property, { seed: 9 });
});
