import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const FILES = {
  "src/auth/session.ts": `import { hash } from "../util/hash.ts";
import { z } from "zod";
export class Session {
  close(reason: string) {}
}`,
  "src/util/hash.ts": "export function hash() {}\nexport function close() {}",
  "src/util/index.ts": 'export * from "./hash.ts";',
  "src/index.ts": 'import { Session } from "./auth/session.ts";',
  "tests/app.test.ts": 'import "../src/index.ts";\nfunction close() {}',
};

async function project() {
  const box = await sandbox();
  box.commit(FILES);
  const code = async (...args: string[]) => {
    const { stdout, stderr } = await box.run(["code", ...args]);
    return (stdout + stderr).trimEnd().split("\n");
  };
  return { ...box, code };
}

test("a symbol is found however it is written, with no index run first", async () => {
  const { code } = await project();
  const method = "src/auth/session.ts:4 method Session.close: close(reason: string)";
  for (const name of ["Session.close", "Session::close", "`session#close()`"]) {
    expect((await code("symbol", name)).slice(1)).toEqual([method]);
  }
  const places = (await code("symbol", "close")).slice(1).map((line) => line.split(" ")[0]);
  expect(places).toEqual(["src/util/hash.ts:2", "src/auth/session.ts:4", "tests/app.test.ts:2"]);
  expect(await code("symbol", "sess")).toEqual([
    "Nothing defines sess. Close to it:",
    expect.stringContaining("class Session"),
  ]);
  expect(await code("symbol", "%")).toEqual([expect.stringContaining("Nothing defines")]);
});

test("files and folders are outlined", async () => {
  const { code } = await project();
  expect(await code("outline", "session.ts")).toEqual([
    "src/auth/session.ts has 5 lines and 2 definitions.",
    expect.stringMatching(/^3-5 .*class Session$/),
    "  4 close(reason: string)",
  ]);
  expect(await code("outline", "./src/")).toEqual([
    "In src:",
    "src/util/ 2 files, 3 lines",
    "src/auth/session.ts 5 lines: Session",
    "src/index.ts 1 line",
  ]);
  expect((await code("outline", "--limit", "1")).at(-1)).toBe("1 more not shown; raise --limit.");
});

test("imports are followed in both directions", async () => {
  const { code } = await project();
  expect((await code("imports", "src/auth/session.ts")).slice(1)).toEqual([
    "1 ../util/hash.ts -> src/util/hash.ts",
    "2 zod",
  ]);
  expect((await code("importers", "src/util")).slice(1)).toEqual(["src/auth/session.ts:1 hash"]);
  expect((await code("impact", "src/util/hash.ts")).slice(1)).toEqual([
    "src/auth/session.ts directly",
    "src/util/index.ts directly",
    "src/index.ts through src/auth/session.ts",
    "tests/app.test.ts (test) through src/index.ts",
  ]);
  expect(await code("impact", "src/util/hash.ts", "--depth", "1")).toHaveLength(3);
});

test("a path may start at the current folder, and a doubtful one gets advice", async () => {
  const box = await project();
  const inUtil = await box.json(["code", "outline", "index.ts"], { cwd: join(box.cwd, "src/util") });
  expect(inUtil.target).toBe("src/util/index.ts");
  expect((await box.code("outline", "index.ts"))[0]).toContain("ends 2 paths");
  expect((await box.code("outline", "lib/hash.ts"))[0]).toContain("Did you mean src/util/hash.ts?");
  expect((await box.code("outline", "../home"))[0]).toContain("has no");
  expect((await box.run(["code", "impact"])).code).toBe(2);
});

test("the tool is small, sees uncommitted edits and fences what it quotes", async () => {
  const box = await project();
  const { client, call } = await box.mcp();
  const tool = (await client.listTools()).tools.find(({ name }) => name === "code");
  expect(JSON.stringify(tool).length).toBeLessThanOrEqual(550);
  const ask = async (target: string) => (await call("code", { action: "symbol", target })).text;
  expect(await ask("hash")).toMatch(/^<moorline-memory.*src\/util\/hash\.ts:1/s);
  rmSync(join(box.cwd, "src/util/hash.ts"));
  writeFiles(box.cwd, { "lib/hash.go": "package lib\n\nfunc hash() {}" });
  expect(await ask("hash")).toContain("1 definition of hash:\nlib/hash.go:3");
});

test("modes and auto_index hold", async () => {
  const box = await project();
  const ask = (env: Record<string, string>) => box.run(["code", "symbol", "added"], { env });
  expect((await ask({ MOORLINE_AUTO_INDEX: "never" })).stderr).toContain("Run `moorline index`");
  expect((await ask({ MOORLINE_AUTO_INDEX_MAX_FILES: "4" })).stderr).toContain("Run `moorline index`");
  expect((await ask({ MOORLINE_AUTO_INDEX_MAX_FILES: "5" })).code).toBe(0);
  writeFiles(box.cwd, { "new.ts": "function added() {}" });
  expect(await ask({ MOORLINE_MODE: "read-only" })).toMatchObject({
    stdout: expect.stringContaining("Nothing defines"),
    stderr: expect.stringContaining("behind the working tree"),
  });
  expect(await ask({ MOORLINE_MODE: "restricted" })).toMatchObject({ code: 1, stdout: "" });
});
