// The second half of test.sh. Every check runs even if an earlier one fails, and the last line counts them all.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { installAllClients, wantsAllClients } from "../tests/agents/real-clients.ts";
import { canRunOldSqlite, installOldSqlite } from "../tests/faults/old-sqlite/library.ts";
import { testModels } from "../tests/support/models.ts";
import { installClients, whyNoRealClients } from "../tests/support/real-clients-install.ts";

const REPORT = join(import.meta.dir, "../.cache/test-report.xml");
/** Tests run real processes and a real model on whatever machine there is. This only catches a hang. */
const HANG_MS = 180_000;
/** Tests spend much of their time waiting for a process or the disk, so there are more than there are cores. */
const TEST_PROCESSES = availableParallelism() + 1;
const MAX_CAUSE_CHARS = 3000;

function succeeds(...args: string[]): boolean {
  return Bun.spawnSync([process.execPath, ...args], { stdio: ["ignore", "inherit", "inherit"] }).success;
}

/** The root of the JUnit report, or a suite in it. One child comes alone, and several as a list. */
interface Suite {
  [total: `@${string}`]: string;
  testsuite?: Suite | Suite[];
  testcase?: Case | Case[];
}
type Case = { "@name": string; failure?: { "#text"?: string } };

function casesIn({ testcase = [], testsuite = [] }: Suite): Case[] {
  return [testcase, [testsuite].flat().flatMap(casesIn)].flat();
}

// Fetched up front: tests run offline or under a time limit.
await testModels();
if (canRunOldSqlite) await installOldSqlite();
if (!whyNoRealClients()) {
  installClients();
  if (wantsAllClients) installAllClients();
}

const staticFailures = ["lint", "types"].filter((script) => !succeeds("run", "--bun", script));
rmSync(REPORT, { force: true });
const testsSucceeded = succeeds(
  "test",
  `--timeout=${HANG_MS}`,
  `--parallel=${TEST_PROCESSES}`,
  "--reporter=junit",
  `--reporter-outfile=${REPORT}`,
  ...Bun.argv.slice(2),
);

// A crashed run writes no report.
const report = (existsSync(REPORT) ? Bun.XML.parse(readFileSync(REPORT, "utf8")).testsuites : {}) as Suite;
const total = (name: string): number => Number(report[`@${name}`] ?? 0);
const skipped = total("skipped");
const passed = total("tests") - total("failures") - skipped;
const forbiddenSkips = process.env.MOORLINE_TEST_NO_SKIP ? skipped : 0;
// An error outside any test fails the run without appearing in the report.
const failed = staticFailures.length + Math.max(total("failures"), testsSucceeded ? 0 : 1) + forbiddenSkips;

// Said again here, since a log's reader often gets only its end.
for (const { "@name": name, failure } of casesIn(report)) {
  if (failure) console.log(`Failed: ${name}\n${failure["#text"]?.slice(0, MAX_CAUSE_CHARS) ?? ""}`);
}
for (const script of staticFailures) console.log(`Failed: bun run ${script}`);
if (forbiddenSkips > 0) console.log("Skipped tests count as failed, because MOORLINE_TEST_NO_SKIP is set.");
console.log(`${passed} passed, ${failed} failed${skipped > forbiddenSkips ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed > 0 ? 1 : 0;
