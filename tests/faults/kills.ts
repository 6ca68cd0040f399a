import { strictEqual } from "node:assert";
import { chance } from "./chance.ts";
import { assertSound } from "./soundness.ts";
import { VICTIMS } from "./victims.ts";

/**
 * Kills one kind of process at random moments, in one home, until `kills` have struck it while it ran. The seed fixes
 * the work and the moments; what a moment falls on also depends on the machine.
 */
export async function killRepeatedly(name: keyof typeof VICTIMS, kills: number, seed: number) {
  const random = chance(`${name} ${seed}`);
  const { box, start, acknowledged, verify } = await VICTIMS[name](random);

  /** Gives how long it ran, unless it was killed. */
  async function attempt(killAfterMs?: number) {
    const run = await start();
    const began = performance.now();
    const timer = killAfterMs === undefined ? undefined : setTimeout(run.kill, killAfterMs);
    const wasKilled = await run.wasKilled.finally(() => clearTimeout(timer));
    const ranMs = performance.now() - began;
    // The product is the first to meet what the kill left. In this mode it starts no worker, which would take the next kill's place.
    const { code, stderr } = await box.run(["list", "--limit", "1"], { env: { MOORLINE_MODE: "read-only" } });
    strictEqual(code, 0, stderr);
    assertSound(box, acknowledged);
    return wasKilled ? undefined : ranMs;
  }

  let span = (await attempt()) as number;
  for (let struck = 0; struck < kills; ) {
    const ranMs = await attempt(random.next() * span);
    if (ranMs === undefined) struck++;
    else span = ranMs;
  }
  await attempt();
  await verify();
  return { acknowledged: acknowledged.length };
}
