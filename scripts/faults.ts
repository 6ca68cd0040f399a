// The long run of the cases in tests/faults/, on dist/moorline or MOORLINE_EXECUTABLE.
// Usage: bun run faults [--kills 1000] [--only serve] [--fuzz 5000] [--scale 10] [--damages 60] [--clients 32] [--minutes 10] [--seed 1]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runCrowd } from "../tests/faults/crowd.ts";
import { damageRepeatedly } from "../tests/faults/damage.ts";
import { fuzz, PARSERS } from "../tests/faults/fuzz.ts";
import { killRepeatedly } from "../tests/faults/kills.ts";
import { workAtScale } from "../tests/faults/scale.ts";
import { ORIGINS, SCHEMA_HARMS, sweepSchema } from "../tests/faults/schema-damage.ts";
import { VICTIMS } from "../tests/faults/victims.ts";
import { endSandboxes } from "../tests/support/sandbox.ts";

/** The whole store is checked after each kill, so it is not left to grow for long. Two homes run at once. */
const KILLS_PER_HOME = 12;

const { values } = parseArgs({
  options: {
    kills: { type: "string", default: "1000" },
    only: { type: "string", multiple: true },
    fuzz: { type: "string", default: "5000" },
    scale: { type: "string", default: "10" },
    damages: { type: "string", default: "60" },
    clients: { type: "string", default: "32" },
    minutes: { type: "string", default: "10" },
    seed: { type: "string", default: "1" },
  },
});
const numbers = [
  values.kills,
  values.fuzz,
  values.scale,
  values.damages,
  values.clients,
  values.minutes,
  values.seed,
].map(Number);
const [kills, runs, scale, damages, clients, minutes, seed] = numbers;
const names = Object.keys(VICTIMS).filter((name) => values.only?.includes(name) ?? true);
if (numbers.some(Number.isNaN) || names.length < (values.only?.length ?? 0)) {
  console.error(`--only takes one of ${Object.keys(VICTIMS).join(", ")}, and the other flags a number.`);
  process.exit(2);
}

/** The homes of a case that fails are kept. */
async function runCase<Result>(title: string, run: () => Promise<Result>): Promise<Result | undefined> {
  const root = mkdtempSync(join(tmpdir(), "moorline-faults-"));
  process.env.MOORLINE_TEST_ROOT = root;
  try {
    const result = await run().finally(endSandboxes);
    rmSync(root, { recursive: true, force: true });
    return result;
  } catch (error) {
    console.error(`FAILED: ${title}. Its files are in ${root}.`, error);
    process.exitCode = 1;
  }
}

for (const [position, name] of names.entries()) {
  const share = Math.floor((kills + position) / names.length);
  const total = { survived: 0, acknowledged: 0 };
  for (let done = 0; done < share; done += 2 * KILLS_PER_HOME) {
    const count = Math.min(2 * KILLS_PER_HOME, share - done);
    const homes = await runCase(`--only ${name} --kills ${count} --seed ${seed + done}`, () =>
      Promise.all([0, 1].map((side) => killRepeatedly(name, (count + side) >> 1, seed + done + side))),
    );
    total.survived += homes ? count : 0;
    for (const { acknowledged } of homes ?? []) total.acknowledged += acknowledged;
    console.error(`${name}: ${done + count} of ${share} kills`);
  }
  if (share > 0)
    console.log(
      `${name}: ${total.survived} of ${share} kills survived, ${total.acknowledged} acknowledged writes checked`,
    );
}

if (runs > 0 && !values.only) {
  const parsers = Object.keys(PARSERS);
  let passed = 0;
  for (const name of parsers)
    if (await runCase(`fuzzing ${name}`, async () => fuzz(name, runs, seed) ?? true)) passed++;
  console.log(`fuzzing: ${passed} of ${parsers.length} parsers passed ${runs} texts each`);
}

if (scale > 0 && !values.only) {
  const steps = await runCase(`${scale} times the usual size`, () => workAtScale(scale, seed));
  for (const { name, seconds, megabytes } of steps ?? [])
    console.log(`at ${scale} times the usual size, ${name}: ${seconds} s, ${megabytes} MB`);
}

if (damages > 0 && !values.only) {
  const result = await runCase(`${damages} damaged stores`, () => damageRepeatedly(damages, seed));
  if (result) {
    const { repaired, lateNotes, lateNotesKept } = result;
    console.log(
      `${damages} damaged stores: ${repaired} needed repair; ${lateNotesKept} of ${lateNotes} notes newer than the backup were kept`,
    );
  }
}

for (const harm of damages > 0 && !values.only ? Object.keys(SCHEMA_HARMS) : []) {
  for (const origin of Object.keys(ORIGINS)) {
    const title = `${harm} in a ${origin} store`;
    const result = await runCase(title, () => sweepSchema(origin, harm, damages, seed));
    if (!result) continue;
    const { repaired, failures } = result;
    console.log(`${title}: ${damages - failures.length} of ${damages} lost nothing; ${repaired} needed repair`);
    for (const failure of failures) console.error(`FAILED: ${failure}`);
    if (failures.length > 0) process.exitCode = 1;
  }
}

if (minutes > 0 && !values.only) {
  const describe = ({ processes, megabytes, logMegabytes }): string =>
    `at most ${processes} processes, ${megabytes} MB of memory, ${logMegabytes} MB of write-ahead log`;
  const title = `${clients} clients for ${minutes} minutes`;
  const result = await runCase(title, () =>
    runCrowd(clients, minutes * 60, seed, (peak) => console.error(`crowd: ${describe(peak)}`)),
  );
  if (result)
    console.log(
      `${title}: ${result.steps} steps, ${result.acknowledged} acknowledged writes; ${describe(result.peak)}`,
    );
}
