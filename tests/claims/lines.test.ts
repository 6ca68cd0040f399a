// Notes about values, commands and behaviour, which seldom name the file that bears them out.

import { expect, test } from "bun:test";
import { assertionsOf } from "../../src/knowledge/claims/lines/assertions.ts";
import { matcherOf } from "../../src/knowledge/claims/lines/term.ts";
import { linesOf } from "../../src/knowledge/claims/lookup/source-lines.ts";
import { secretValues } from "../../src/knowledge/sessions/hidden/learn.ts";
import { sweepEntry } from "../../src/knowledge/sessions/hidden/sweep.ts";
import { HiddenValues } from "../../src/knowledge/sessions/hidden/values.ts";
import { openStore } from "../../src/store/db/store.ts";
import { requireEntry } from "../../src/store/entries/lookup.ts";
import { project, testChanges } from "./project.ts";

const FILES = {
  "config.yml": "server:\n  port: 8080\n  timeout: 30\ncache:\n  size: 30\n",
  "package.json": JSON.stringify(
    { scripts: { "test:e2e": "playwright test", ship: "bumpp && upload" }, dependencies: { zod: "^4.1.0" } },
    null,
    2,
  ),
  "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.9"\n',
  ".github/workflows/ci.yml":
    'jobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/setup-python@v5\n        with:\n          python-version: "3.12"\n',
  "tsconfig.json": '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
  "log.yml": "log:\n  level: info\n",
  Makefile: "migrate:\n\talembic upgrade head\n",
  Dockerfile: "FROM node:20-alpine\nEXPOSE 3000\n",
  "db/schema.sql": "CREATE TABLE users (\n  email VARCHAR(255) NOT NULL\n);\n",
  "tests/fixtures/app/.env": "A=1\n",
  "src/settings.ts": "export const url = process.env.DATABASE_URL;\n",
  "src/retry.py": `MAX_TRIES = 3\n${"\n".repeat(30)}def retry(call: object):\n    for _ in range(MAX_TRIES):\n        if call():\n            return True\n`,
  "src/client.py": `class Client:
    def send(self, request):
        if request.status == 429:
            self.wait()

    mode = "thread-safe"

    def close(self):
        return 1
`,
  "src/theme.tsx": "export function ThemeToggle() {\n  return <button>light</button>;\n}\n",
  "src/parse.ts":
    'export function scan(text: string) {\n  if (text.includes("\\t")) throw new Error("tabs are rejected by the parser");\n}\n',
};

// The note, the file, the edit, and the verdict after it. Each note is fresh before.
// biome-ignore format: one case a line
const CASES: [string, keyof typeof FILES, string, string, string][] = [
  ["The timeout in config.yml is 30 seconds", "config.yml", "timeout: 30", "timeout: 90", "contradicted: timeout in config.yml is now 90, was 30"],
  ["The server times out after 30 seconds: see its timeout", "config.yml", "size: 30", "size: 60", "fresh"],
  ["The server listens on port 8080", "config.yml", "8080", "9090", "contradicted: port in config.yml is now 9090, was 8080"],
  ["`retry` tries 3 times", "src/retry.py", "= 3", "= 5", "contradicted: MAX_TRIES in src/retry.py is now 5, was 3"],
  ["`retry` gives up in the end", "src/retry.py", "= 3", "= 5", "stale: MAX_TRIES in src/retry.py, which retry uses, is now 5, was 3"],
  ["`retry` tries 3 times", "src/retry.py", "call: object)", "call: Callable[[], bool]) -> bool", "fresh"],
  ["`retry` stops at the first success", "src/retry.py", "if call", "if not call", "stale: retry in src/retry.py changed"],
  ["Strict mode is on in tsconfig.json", "tsconfig.json", "true", "false", "stale: strict in tsconfig.json is now false, was true"],
  ["The log level defaults to info", "log.yml", "info", "debug", "stale: level in log.yml is now debug, was info"],
  ["`Client` closes politely", "src/client.py", "429", "503", "fresh"],
  ["`Client` closes politely", "src/client.py", "return 1", "return 2", "stale: Client.close in src/client.py changed"],
  ["`retry` is not thread-safe", "src/client.py", "thread-safe", "locked", "fresh"],
  ["Needs Python 3.9+", "pyproject.toml", "3.9", "3.11", "contradicted: python in pyproject.toml is now >=3.11, was 3.9"],
  ["CI runs on Python 3.12", ".github/workflows/ci.yml", "3.12", "3.13", "contradicted: python-version in .github/workflows/ci.yml is now 3.13, was 3.12"],
  ["CI runs on Python 3.12", "pyproject.toml", ">=3.9", ">=3.13", "fresh"],
  ["Run `npm run test:e2e` before a release", "package.json", "test:e2e", "e2e", "contradicted: test:e2e in package.json was renamed to e2e"],
  ["Run `npm run test:e2e` before a release", "package.json", "playwright test", "cypress run", "fresh"],
  ["`npm run ship` raises the number and publishes", "package.json", " && upload", "", "stale: ship in package.json changed"],
  ["Apply migrations with `make migrate`", "Makefile", "migrate:", "db-up:", "contradicted: migrate in Makefile was renamed to db-up"],
  ["Set DATABASE_URL to reach the database", "src/settings.ts", "DATABASE_URL", "PG_URL", "contradicted: src/settings.ts:1 now has PG_URL, was DATABASE_URL"],
  ["Input is validated with zod", "package.json", '"zod"', '"valibot"', "contradicted: package.json no longer has zod"],
  ["We do not depend on lodash", "package.json", '"zod"', '"lodash"', "contradicted: package.json now has lodash"],
  ["The Docker image exposes port 3000", "Dockerfile", "3000", "4000", "contradicted: Dockerfile:2 now has 4000, was 3000"],
  ["The email column of users holds 255 characters", "db/schema.sql", "255", "320", "contradicted: db/schema.sql:2 now has 320, was 255"],
  ["`Client` waits on a 429", "src/client.py", "return 1", "return 2", "fresh"],
  ["`Client` waits on a 429", "src/client.py", "429", "503", "contradicted: src/client.py:3 now has 503, was 429"],
  ["`Client.send` has no timeout", "src/client.py", "request):", "request, timeout=5):", "stale: Client.send in src/client.py changed; Client.send in src/client.py now has timeout"],
  ["`ThemeToggle` - light/dark toggle", "src/theme.tsx", "light", "dark", "fresh"],
  ["`ThemeToggle` - light/dark toggle", "src/theme.tsx", "ThemeToggle", "ModeSwitch", "stale: ThemeToggle in src/theme.tsx was renamed to ModeSwitch"],
  ["The parser in src/parse.ts rejects tabs", "src/parse.ts", 'throw new Error("tabs are rejected by the parser")', "return", "stale"],
];

testChanges(FILES, CASES);

test("a note is not fresh while something that it asserts was never found", async () => {
  const { run, save, verdict } = await project(FILES);
  const { stdout, stderr } = await run(["remember", "The timeout in config.yml is 45 seconds", "--json"]);
  expect(stderr).toContain("45 seconds was not found in the code");
  expect(await verdict(JSON.parse(stdout).id)).toBe("unchecked: 45 seconds was not found in the code");
  for (const text of [
    "Never commit .env files",
    "src/settings.ts caches every answer for good",
    "Deploy `ThemeToggle` with `shipit --canary`",
  ]) {
    expect([text, await verdict(await save(text))]).toEqual([text, expect.stringMatching(/^unchecked/)]);
  }
});

test("line ends, a byte order mark and comments change nothing", async () => {
  const { save, write, verdict } = await project(FILES);
  const id = await save("The timeout in config.yml is 30 seconds");
  const saved = (text: string) => `\uFEFF# timeout: 30\n${text}`.replaceAll("\n", "\r\n");
  write({ "config.yml": saved(FILES["config.yml"]) });
  expect(await verdict(id)).toBe("fresh");
  write({ "config.yml": saved(FILES["config.yml"].replace("timeout: 30", "timeout: 90")) });
  expect(await verdict(id)).toBe("contradicted: timeout in config.yml is now 90, was 30");
});

test("lines are followed to another file, but a copy that was always there does not stand in for them", async () => {
  const read = "export const url = process.env.DATABASE_URL;\n";
  const moved = await project({ "src/a.ts": read });
  const id = await moved.save("The url comes from DATABASE_URL");
  moved.write({ "src/a.ts": "", "src/b.ts": read });
  expect(await moved.verdict(id)).toBe("fresh");

  const copied = await project({ "src/a.ts": read, "src/b.ts": read });
  const other = await copied.save("The url comes from DATABASE_URL");
  copied.write({ "src/a.ts": "" });
  expect(await copied.verdict(other)).toStartWith("unchecked: the lines that it rests on have left src/a.ts");
});

test("rewording a note that still has the old value does not clear it", async () => {
  const { save, write, json, verdict } = await project(FILES);
  const id = await save("The server's port is 8080");
  write({ "config.yml": FILES["config.yml"].replace("8080", "9090") });
  await json(["revise", id, "The server's port is always 8080"]);
  expect(await verdict(id)).toStartWith("contradicted: port in config.yml is now 9090");
  await json(["revise", id, "The server's port is 9090"]);
  expect(await verdict(id)).toBe("fresh");
});

test("the diff starts from the text at the time of saving, which stays on this machine", async () => {
  const { save, write, json, run } = await project(FILES);
  const withTimeout = (seconds: number) => FILES["config.yml"].replace("timeout: 30", `timeout: ${seconds}`);
  write({ "config.yml": withTimeout(45) });
  const id = await save("The timeout in config.yml is 45 seconds");
  write({ "config.yml": withTimeout(90) });
  const [{ lines }] = (await json(["why", id, "--diff"])).changes;
  expect(lines.filter((line) => /^[-+]/.test(line))).toEqual(["-  timeout: 45", "+  timeout: 90"]);
  expect((await run(["export"])).stdout).not.toContain("8080");
});

test("a value that is hidden later leaves the note's claims too", async () => {
  const { save, home, sql } = await project(FILES);
  const id = await save("The server's port is 8080. The door opens to `Xk29!fjQ1zz`");
  const claims = () => String(sql("SELECT claims FROM anchors")[0][0]);
  expect(claims()).toContain("fjQ1zz");
  using store = openStore(home, "write");
  const hidden = new HiddenValues(secretValues("Xk29!fjQ1zz"));
  store.write(() => sweepEntry(store, requireEntry(store, id), hidden));
  expect(claims()).not.toMatch(/Xk29|fjQ1zz/);
});

test("of blocks that are alike, the value is that of the one named", async () => {
  const services = (timeouts: number[]) => ({
    "services.yml": timeouts.map((timeout, at) => `worker${at}:\n  retries: 2\n  timeout: ${timeout}\n`).join(""),
  });
  const { save, write, verdict } = await project(services([30, 30, 30]));
  const id = await save("The timeout of worker1 is 30 seconds");
  write(services([60, 30, 60]));
  expect(await verdict(id)).toBe("fresh");
  write(services([30, 90, 30]));
  expect(await verdict(id)).toBe("contradicted: timeout in services.yml is now 90, was 30");
});

test("in a large project the index finds the file", async () => {
  const others = Array.from({ length: 900 }, (_, at) => [`src/part${at}.ts`, `export const part${at} = ${at};\n`]);
  const { json } = await project({
    ...Object.fromEntries(others),
    "src/zz.ts": "export const limits = {\n  uploadsPerVisitor: 25,\n};\n",
  });
  await json(["index"]);
  expect((await json(["remember", "A visitor is limited to 25 uploads"])).claims).toEqual(["25 in src/zz.ts:2"]);
});

test("any number is found as it is written or grouped, and never inside another", () => {
  for (let seed = 0; seed < 300; seed++) {
    const digits = String(1 + (Bun.hash.xxHash32("number", seed) % 10 ** (1 + (seed % 9))));
    const { pattern } = matcherOf({ text: digits, type: "number" });
    const grouped = digits.replace(/(?<=\d)(?=(?:\d{3})+$)/g, "_");
    const lines = [`a = ${digits};`, `f(${grouped})`, `a = ${digits}7`, `a = 7${digits}`, `a = 0.${digits}`];
    expect([digits, lines.map((line) => pattern.test(line))]).toEqual([digits, [true, true, false, false, false]]);
  }
});

test("any text gives terms that can be matched, and lines that nest backwards", () => {
  const pieces = [..."`\"'()[]{}<>\\.*+?|^$-:=# \n\t", "--a", "a::b", "3.5", "no", "only", "é", "A_B", "\uD800", "/*"];
  for (let seed = 0; seed < 500; seed++) {
    const text = Array.from({ length: 40 }, (_, at) => pieces[Bun.hash.xxHash32(`${at}`, seed) % pieces.length]).join(
      "",
    );
    for (const term of assertionsOf(text).flatMap(({ terms, denied }) => [...terms, ...denied])) {
      expect(matcherOf(term).pattern.test("")).toBe(false);
    }
    expect(linesOf("a.yml", text).every(({ parent }, index) => parent < index)).toBe(true);
  }
});
