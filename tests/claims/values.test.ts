// A value that is still on its line does not show that the note holds, and one that is written anew may be the same.

import { expect, test } from "bun:test";
import { quantitiesIn, ratioOf } from "../../src/knowledge/claims/lines/quantity.ts";
import { matcherOf } from "../../src/knowledge/claims/lines/term.ts";
import { openStore } from "../../src/store/db/store.ts";
import { project, testChanges } from "./project.ts";

const FILES = {
  "src/config.ts": `export const SESSION_TTL_MS = 15 * 60 * 1000;
export const MAX_TRIES = 4;
export const level = process.env.LOG_LEVEL ?? "info";
export const flags = {
  darkMode: true,
};
`,
  "src/limit.ts": "export const loginLimiter = rateLimit({ windowMs: 60_000, max: 5 });\n",
  "src/auth.ts": 'export const token = sign(user, { algorithm: "HS256" });\n',
  ".prettierrc": '{ "printWidth": 110, "semi": false, "singleQuote": true }\n',
  "src/jobs.ts": 'cron.schedule("0 3 * * *", purgeCarts);\nconst batchSize = 200;\n',
  "worker/main.go": "package main\n\nvar pollInterval = 5 * time.Second\n",
  "api/settings.py": "DEBUG = False\nINVITE_EXPIRY = timedelta(days=7)\n",
  "database.yml": "development:\n  timeout: 5000\nproduction:\n  name: shop\n  timeout: 5000\n",
  "compose.yml": "services:\n  db:\n    image: postgres:15-alpine\n    memory: 512Mi\n    python: 3.10\n",
  "package.json": JSON.stringify({ scripts: { test: "vitest run" }, dependencies: { dayjs: "1.11.10" } }, null, 2),
};

// biome-ignore format: one case a line
const CASES: [string, keyof typeof FILES, string, string, string][] = [
  ["The session TTL is 15 minutes", "src/config.ts", "15 * 60", "15 * 60 * 60", "stale: SESSION_TTL_MS in src/config.ts is now 15 * 60 * 60 * 1000, was 15 * 60 * 1000"],
  ["The worker polls every 5 seconds", "worker/main.go", "Second", "Minute", "stale: pollInterval in worker/main.go is now 5 * time.Minute, was 5 * time.Second"],
  ["The invite expiry is 7 days", "api/settings.py", "days=7", "hours=7", "stale: api/settings.py:2 now has hours=7, was days=7"],
  ["The invite expiry is 7 days", "api/settings.py", "days=7", "weeks=1", "fresh"],
  ["The db memory is 512Mi", "compose.yml", "512Mi", "1Gi", "contradicted: memory in compose.yml is now 1Gi, was 512Mi"],
  ["Login is rate limited to 5 a minute", "src/limit.ts", "60_000", "600_000", "unchecked"],
  ["Login is rate limited to 5 a minute", "src/limit.ts", "{ windowMs: 60_000, max: 5 }", "{\n  windowMs: 60_000, max: 5,\n}", "fresh"],
  ["The production timeout is 5000", "database.yml", "shop\n  timeout: 5000", "shop", "unchecked"],
  ["Carts are purged by cron at 3 am", "src/jobs.ts", "0 3", "3 0", "unchecked"],
  ["The batch size is 200", "src/jobs.ts", "200", "setting({ value: 50, most: 200 })", "unchecked"],
  ["Prettier's print width is 110", ".prettierrc", "false", "true", "unchecked"],
  ["Prettier's singleQuote is on", ".prettierrc", "true", "false", "stale: singleQuote in .prettierrc is now false, was true"],
  ["We run Postgres 15 locally", "compose.yml", "15-alpine", "15.6", "fresh"],
  ["The db has python 3.10", "compose.yml", "3.10", "3.1", "contradicted"],
  ["Tokens are signed with HS256", "src/auth.ts", "HS256", "RS256", "contradicted: algorithm in src/auth.ts is now RS256, was HS256"],
  ["LOG_LEVEL defaults to info", "src/config.ts", "info", "warn", "stale: LOG_LEVEL in src/config.ts is now warn, was info"],
  ["`MAX_TRIES` limits the attempts", "src/config.ts", "= 4", "= 6", "unchecked: MAX_TRIES in src/config.ts is now 6, was 4"],
  ["dayjs is pinned to 1.11.10", "package.json", "1.11.10", "^1.11.10", "contradicted: dayjs in package.json is now ^1.11.10, was 1.11.10"],
  ["Run `npm test` for the vitest suite", "package.json", "vitest run", "jest", "stale: test in package.json no longer runs vitest"],
];

testChanges(FILES, CASES);

test("lines that have a note's words and say otherwise do not bear it out", async () => {
  const { save, verdict } = await project(FILES);
  for (const [text, expected] of [
    ["The darkMode flag is on", "fresh"],
    ["The darkMode flag is off", "unchecked"],
    ["`DEBUG` is False", "fresh"],
    ["`DEBUG` is True", "unchecked"],
    ["The worker polls every 5 minutes", "unchecked"],
  ] as const) {
    expect([text, (await verdict(await save(text))).split(":")[0]]).toEqual([text, expected]);
  }
});

test.each([
  ["Duration::from_secs(300)", "Duration.ofMinutes(5)", 1],
  ["wait(2, TimeUnit.HOURS)", "2.days.ago", 1 / 24],
  ["size = 1 << 10", "size = 2_048 / 2", 1],
  ["timeout: 30", "timeout: 30s", undefined],
  ["node: 20.1.0", "node: 20.1.0", undefined],
])("%s is to %s as %p", (one, other, expected) => {
  const ratio = ratioOf(quantitiesIn(one)[0] ?? "", quantitiesIn(other)[0] ?? "");
  expect(ratio?.toFixed(6)).toBe(expected?.toFixed(6));
});

test("a whole number stands for a series of versions, but not for a fraction or an address", () => {
  const { pattern } = matcherOf({ text: "20", type: "number" });
  const lines = ["20.11.1", "node:20.11", "node-version: 20.11", "ratio = 20.5", "host = 20.0.3.1"];
  expect(lines.map((line) => pattern.test(line))).toEqual([true, true, true, false, false]);
});

test("a secret that is known only by another line stays out of reasons, diffs and the store", async () => {
  const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
  const key = ["-----BEGIN PRIVATE KEY-----", ...Array(20).fill(body), "-----END PRIVATE KEY-----"].join("\n  ");
  const values = `env:\n  - name: DB_PASSWORD\n    value: walnut31grove\ntls: |\n  ${key}\nmaxBodySize: 64\n`;
  const { save, write, verdict, run, home } = await project({ "values.yaml": "" });
  write({ "values.yaml": values });
  const [size, password] = [await save("maxBodySize is 64"), await save("DB_PASSWORD has the value `walnut31grove`")];
  write({ "values.yaml": values.replace(": 64", ": 32").replace("walnut31grove", "hazel44thicket") });

  expect(await verdict(password)).toContain("is now something else");
  const { stdout } = await run(["why", size, "--diff"]);
  expect(stdout).toContain("+maxBodySize: 32");
  expect(stdout).not.toContain(body);
  using store = openStore(home, "write");
  const stored = store.column("SELECT claims FROM anchors").join();
  expect(stored).toContain("maxBodySize: 64");
  expect(stored).not.toContain(body);
});
