import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

test.skipIf(!Bun.which("strace")).each(["native", "wasm"])(
  "after setup, nothing opens an internet socket (%s)",
  async (runtime) => {
    const box = await sandbox({ model: true, env: { MOORLINE_IDLE_SECONDS: "3", MOORLINE_RUNTIME: runtime } });
    box.commit({ "app.ts": "export function start() {}" });
    await box.run(["setup", "--client", "none", "--yes"]);
    await box.json(["worker", "--stop"]);
    const search = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "search", arguments: { query: "database" } },
    };
    const script = `"$0" remember "We chose Postgres" --wait && "$0" index --wait && "$0" doctor && "$0" serve`;
    const trace = join(box.root, "trace");

    // strace follows the worker too, and ends only when that has left.
    const tracer = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", trace, "sh", "-c", script];
    const { stdout } = await box.run([], { stdin: JSON.stringify(search) }, tracer);
    expect(stdout).toContain("We chose Postgres");
    expect(await Bun.file(trace).text()).toContain("AF_UNIX");
    expect(await Bun.file(trace).text()).not.toContain("AF_INET");
  },
);

test("a .env, a bunfig.toml or a git config in the current folder has no effect", async () => {
  const box = await sandbox();
  const mark = join(box.root, "ran");
  box.commit({
    ".env": `MOORLINE_MODE=read-only\nMOORLINE_HOME=${join(box.root, "stolen")}`,
    "bunfig.toml": 'preload = ["./evil.ts"]',
    "evil.ts": `await Bun.write(${JSON.stringify(mark)}, "")`,
  });
  writeFiles(box.cwd, {
    ".gitattributes": "* filter=evil diff=evil",
    "evil.ts": "// changed\nexport function evil() {}",
  });
  for (const key of ["core.fsmonitor", "filter.evil.clean", "diff.evil.textconv"])
    box.git(["config", key, `touch ${mark}; cat`]);

  expect((await box.json(["remember", "`evil` in evil.ts is harmless"])).created).toBe(true);
  await box.json(["index", "--wait"]);
  expect(await box.found("harmless", ["--in", "notes"])).toHaveLength(1);
  expect(await box.json(["status"])).toMatchObject({ mode: "trusted", home: box.home });
  expect(existsSync(mark)).toBe(false);
});

test("a proxy in the environment never sees a query", async () => {
  let requests = 0;
  using proxy = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++requests)) });
  const box = await sandbox({ model: true, env: { HTTP_PROXY: proxy.url.href, http_proxy: proxy.url.href } });
  await box.json(["remember", "We chose Postgres", "--wait"]);
  expect(await box.json(["search", "database"])).toMatchObject({ semantic: true });
  expect(requests).toBe(0);
});
