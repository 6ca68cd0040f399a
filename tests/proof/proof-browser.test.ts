import { expect } from "bun:test";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSER } from "../dashboard/browser.ts";
import { browserTest, button, region, sharedBrowser, shows } from "../dashboard/driving.ts";
import { approve } from "../support/approving.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { CONTRACT, loopbackServer, page, redirect, TOKEN, todoApp } from "./fixture-app.ts";
import { projectWith, prove } from "./proving.ts";

const open = sharedBrowser();

browserTest("proof finds each planted fault, and passes the repaired twin", async () => {
  await using faulty = todoApp({ isFaulty: true });
  await using sound = todoApp();
  const box = await projectWith(`wait_seconds = 5\n${CONTRACT}`, { "test.sh": "echo 1 test failed; exit 1" });
  await approve(box, "sh test.sh");

  const first = await prove(box, faulty.origin, ["--html", "report.html"]);
  first.failed.Load.sort();
  expect(first.failed).toEqual({
    "/lost.svg": ["it answered 404", "linked from /"],
    "/team": ["it answered 404", "linked from /about?a=1&b=2"],
    Health: ["$.ok is false, not true"],
    Login: ["it answered 500, not 2xx", "body: <script>alert(1)</script> bad key [PROOF_KEY]"],
    "Old address": ["it answered 200, not 302"],
    Load: [
      "GET /api/feed answered 500",
      "GET /lost.svg answered 404",
      "console error: no store 7 Error: shut",
      "uncaught: ReferenceError: start is not defined",
    ],
    Form: ["step 5, at /saved: the page is at /save", "POST /save answered 500"],
    Toggle: ["step 3, click #more: the click changed nothing"],
    "sh test.sh": ["it exited with 1"],
    "GET /api/busy, 4 at a time": ["4 of 40: it answered 503", expect.stringMatching(/^40 requests, .* p95 /)],
  });
  expect(first).toMatchObject({ code: 1, outcome: "failed", status: "fresh", commit: box.git(["rev-parse", "HEAD"]) });
  expect(await box.filesHolding("pelican")).toEqual([]);
  const report = readFileSync(join(box.cwd, "report.html"), "utf8");
  expect(report).toContain("&lt;script&gt;alert(1)");
  expect(report).toContain("<pre>1 test failed</pre>");
  expect(report).not.toMatch(/<script|<link|<img|url\(|pelican/);

  box.commit({ "test.sh": "echo 1 test passed" });
  writeFiles(box.cwd, { ".moorline/proof.toml": `wait_seconds = 60\n${CONTRACT}` });
  const TMPDIR = tempFolder();
  const second = await prove(box, sound.origin, [], { TMPDIR });
  expect(second.failed).toEqual({});
  expect(second).toMatchObject({ code: 0, outcome: "passed", note: first.note });
  expect(second.checks).toHaveLength(9);
  expect(sound.paths()).not.toContain("/logout");
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("moorline"))).toEqual([]);
});

browserTest("a second server gets no request, however the app or the environment leads there", async () => {
  await using other = loopbackServer();
  const there = other.origin;
  await using app = loopbackServer(({ url }) => {
    const { pathname } = new URL(url);
    if (pathname.startsWith("/away")) return redirect(`${there}${pathname}`, 307);
    if (pathname === "/worker.js") {
      const script = `fetch("${there}/worker").catch(() => {}).then(() => postMessage("done"))`;
      return new Response(script, { headers: { "content-type": "text/javascript" } });
    }
    return page(`<a href="/away/link">Away</a> <a id="out" href="${there}/link" target="_blank">Out</a>
      <form method="post" action="${there}/form"><button id="send">Send</button></form>
      <link rel="prefetch" href="${there}/prefetch"><link rel="stylesheet" href="${there}/style.css">
      <img src="${there}/image"><img src="/away/image"><iframe src="${there}/frame"></iframe>
      <script>
        navigator.sendBeacon("${there}/beacon");
        fetch("/away/fetch").catch(() => {});
        new WebSocket("${there.replace("http", "ws")}/socket");
        new Worker("/worker.js").onmessage = ({ data }) => document.body.append("The worker is " + data);
      </script>`);
  });
  const box = await projectWith(`
    wait_seconds = 60
    headers = { Authorization = "Bearer \${PROOF_KEY}" }
    crawl = {}
    api = [{ method = "POST", path = "/away/api", body = "\${PROOF_KEY}" }]
    load = { path = "/away/load", requests = 3 }
    [[browser]]
    name = "Resources"
    steps = [{ visit = "/" }, { see = "The worker is done" }, { click = "#send" }]
    [[browser]]
    name = "Window"
    steps = [{ visit = "/" }, { click = "#out" }]
    [[browser]]
    name = "Redirect"
    steps = [{ visit = "/away/page" }]`);
  const proxies = { http_proxy: there, HTTP_PROXY: there, ALL_PROXY: there };
  const { failed } = await prove(box, app.origin, [], proxies);

  expect(other.paths()).toEqual([]);
  expect(app.seen.requests[0].headers.get("authorization")).toBe(`Bearer ${TOKEN}`);
  const told = Object.values(failed).flat().join("\n");
  const paths = ["away/link", "away/api", "away/load", "away/page", "away/image", "away/fetch", "style.css", "form"];
  for (const path of [...paths, "image", "beacon"]) expect(told).toContain(`${there}/${path} is outside the app`);
  expect(told).not.toMatch(/step [23]/);
});

browserTest("a browser that drops the proxy is not let near the app", async () => {
  await using app = loopbackServer(() => page("Hello"));
  const box = await projectWith('browser = [{ steps = [{ visit = "/" }] }]');
  // Still no name resolves in it, so it reaches nothing but our own listener.
  writeFiles(box.root, { wrapper: `#!/bin/sh\nexec '${BROWSER}' "$@" --no-proxy-server\n` });
  chmodSync(join(box.root, "wrapper"), 0o755);
  const { outcome, checks } = await prove(box, app.origin, [], { MOORLINE_PROOF_BROWSER: join(box.root, "wrapper") });
  expect([outcome, checks[0].details[0]]).toEqual(["untested", expect.stringContaining("ignores --proxy-server")]);
  expect(app.paths()).toEqual([]);
});

browserTest("the dashboard starts runs, shows their evidence going stale, and saves the report", async () => {
  await using app = loopbackServer(({ url }) =>
    url.endsWith("/") ? page("Hello") : new Response("<b>no</b>", { status: 500 }),
  );
  const box = await projectWith(`
    wait_seconds = 60
    api = [{ path = "/api" }]
    browser = [{ name = "Greets", steps = [{ visit = "/" }, { see = "Hello" }] }]
    test = { command = "touch ../ran" }`);
  await using dashboard = await open(box, "proof");
  const { page: tab } = dashboard;
  await tab.getByLabel("The app's address").fill(app.origin);
  await tab.keyboard.press("Enter");
  await shows(tab.locator(".proof-checks .badge"), ["failed", "passed", "untested"]);
  expect(await region(tab, "API").textContent()).toContain("body: <b>no</b>");
  expect(readdirSync(box.root)).not.toContain("ran");

  box.commit({ ".moorline/proof.toml": 'wait_seconds = 60\nbrowser = [{ steps = [{ visit = "/" }] }]' });
  await button(tab, "Run").click();
  await shows(tab.locator(".row .badge"), ["passed", "fresh", "failed", "stale"]);
  await shows(tab.locator(".proof-checks .badge"), ["passed"]);
  const [download] = await Promise.all([tab.waitForEvent("download"), button(tab, "Save the report").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("App proof: passed");
});
