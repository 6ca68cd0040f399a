import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { serveDashboard } from "./browser.ts";

async function post(url: string, name: string, input: unknown = {}, headers = {}) {
  const body = typeof input === "string" ? input : JSON.stringify(input);
  const response = await fetch(`${url}api/${name}`, { method: "POST", body, headers });
  return { status: response.status, ...(await response.json()) };
}

test("a request without this run's token, or with a foreign Host or Origin, is refused and changes nothing", async () => {
  const box = await sandbox();
  await using dashboard = await serveDashboard(box);
  await using another = await serveDashboard(box);
  const { origin, port, hostname } = new URL(dashboard.url);
  expect(hostname).toBe("127.0.0.1");
  const attempts: [string, Record<string, string>][] = [
    [`${origin}/`, {}],
    [origin + new URL(another.url).pathname, {}],
    [dashboard.url.replace(/.\/$/, "/"), {}],
    [dashboard.url, { host: `elsewhere.invalid:${port}` }],
    [dashboard.url, { host: `127.0.0.1.elsewhere.invalid:${port}` }],
    [dashboard.url, { origin: "https://elsewhere.invalid" }],
    [dashboard.url, { origin: new URL(another.url).origin }],
    [dashboard.url, { origin: "null" }],
  ];
  for (const [url, headers] of attempts) {
    for (const path of ["", "pulse", "manual.json"]) expect((await fetch(url + path, { headers })).status).toBe(403);
    expect((await post(url, "remember", { text: "Let in." }, headers)).status).toBe(403);
  }
  expect((await box.json(["status"])).entries).toBe(0);

  expect((await post(dashboard.url, "remember", { text: "Ours." }, { origin })).result.created).toBe(true);
  const byName = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect((await post(dashboard.url, "list", {}, byName)).result.entries).toMatchObject([{ author: "dashboard" }]);
});

test("the page's policy allows nothing from elsewhere, no inline script and no framing", async () => {
  await using dashboard = await serveDashboard(await sandbox());
  const { headers, url } = await fetch(dashboard.url.slice(0, -1));
  expect(url).toBe(dashboard.url);
  expect(headers.get("content-type")).toStartWith("text/html");
  const policy = headers.get("content-security-policy")?.split("; ");
  expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]));
  expect(policy?.join()).not.toMatch(/unsafe|\*|https?:|data:/);
});

test("an operation answers as the CLI does, and a bad call is told why", async () => {
  const box = await sandbox();
  const { id } = await box.json(["remember", "We use pnpm."]);
  await using dashboard = await serveDashboard(box);
  expect((await post(dashboard.url, "get", { id })).result).toEqual(await box.json(["get", id]));
  const calls: [string, unknown, number, string][] = [
    ["get", {}, 400, "id is missing"],
    ["list", { limt: 3 }, 400, "limt"],
    ["list", "{", 400, "not JSON"],
    ["list", { project: "nowhere" }, 422, "nowhere"],
    ["export", {}, 404, "no operation"],
    ["constructor", {}, 404, "no operation"],
  ];
  for (const [name, input, status, cause] of calls) {
    expect(await post(dashboard.url, name, input)).toEqual({ status, error: expect.stringContaining(cause) });
  }
  expect((await fetch(`${dashboard.url}api/forget`)).status).toBe(405);
  expect((await fetch(`${dashboard.url}memory.sqlite3`)).status).toBe(404);
});

test("the access mode holds, from the moment that it is set", async () => {
  const box = await sandbox();
  box.commit({ "src/a.ts": "export function hidden() {}\n" });
  const { id } = await box.json(["remember", "The walrus is made by `hidden` in src/a.ts."]);
  box.commit({ "src/a.ts": "export function hidden() { return 1; }\n" });
  await using dashboard = await serveDashboard(box);
  const reads = {
    list: {},
    get: { id },
    review: {},
    rank: { query: "made" },
    graphShow: {},
    graphHealth: {},
    why: { id },
  };
  const tellers = async () => {
    const answers = await Promise.all(Object.entries(reads).map(([name, input]) => post(dashboard.url, name, input)));
    return Object.keys(reads).filter((_, index) => /walrus|hidden/.test(JSON.stringify(answers[index])));
  };

  writeFiles(box.home, { "config.toml": 'mode = "read-only"' });
  expect(await post(dashboard.url, "forget", { id })).toMatchObject({ error: expect.stringContaining("read-only") });
  expect(await tellers()).toEqual(Object.keys(reads));
  writeFiles(box.home, { "config.toml": 'mode = "restricted"' });
  expect(await tellers()).toEqual([]);
});

test("a port that is taken is named, and Ctrl-C ends the server cleanly", async () => {
  const box = await sandbox();
  await using dashboard = await serveDashboard(box);
  const { port } = new URL(dashboard.url);
  const second = await box.run(["view", "--no-open", "--port", port]);
  expect(second).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(`Port ${port} is in use`) });
  expect(await dashboard.stop()).toBe(0);
});

test("the browser is started with an address that works once, and not with the token", async () => {
  const box = await sandbox();
  const opener = '#!/bin/sh\nprintf %s "$1" > "$HOME/part" && mv "$HOME/part" "$HOME/opened"\n';
  const bin = writeFiles(tempFolder(), { "xdg-open": opener, open: opener });
  for (const name of ["xdg-open", "open"]) chmodSync(join(bin, name), 0o755);
  await using dashboard = await serveDashboard(box, { PATH: `${bin}:/usr/bin:/bin` }, []);
  await eventually(() => existsSync(join(box.userHome, "opened")));
  const opened = readFileSync(join(box.userHome, "opened"), "utf8");
  expect(opened).not.toContain(new URL(dashboard.url).pathname.slice(0, -1));
  expect((await fetch(opened)).url).toBe(dashboard.url);
  expect((await fetch(opened)).status).toBe(403);
});
