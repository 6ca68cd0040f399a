import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { syncWith } from "../../src/transfer/sync/sync.ts";
import { applyEdit, authored, EDIT, newStore, repeatable } from "../support/random-edits.ts";
import { tempFolder } from "../support/temp.ts";

const MACHINE = fc.nat(2);
const HOUR_MS = 3_600_000;
const SKEWS = [0, HOUR_MS, -HOUR_MS];
/** One machine works offline for a while, and then may sync. */
const STINT = fc.record({
  machine: MACHINE,
  edits: fc.array(EDIT, { maxLength: 8, size: "max" }),
  syncs: fc.constantFrom(true, true, false),
});
const STINTS = fc.array(STINT, { minLength: 8, maxLength: 14 });
const ORDER = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });

test("three homes with skewed clocks converge, lose no revision and keep nothing that was purged", () => {
  const met = { conflicts: 0, purges: 0 };
  const property = fc.property(STINTS, ORDER, ORDER, (stints, firstRound, secondRound) => {
    using world = repeatable();
    using open = new DisposableStack();
    const stores = SKEWS.map(() => open.use(newStore()));
    const remote = tempFolder("remote");
    Bun.spawnSync(["git", "init", "-q", "--bare", remote]);
    const sync = (machine: number) => {
      const synced = syncWith(stores[machine], remote, () => {});
      expect(synced.skipped).toEqual([]);
      return synced;
    };

    const written = new Map<string, string>();
    for (const { machine, edits, syncs } of stints) {
      for (const edit of edits) {
        world.tick(SKEWS[machine]);
        applyEdit(stores[machine], edit);
      }
      for (const { id, of } of authored(stores[machine]).revisions) written.set(id, of);
      if (syncs) sync(machine);
    }
    const purged = new Set(stores.flatMap((store) => store.column("SELECT id FROM tombstones")));
    for (const machine of [...firstRound, ...secondRound]) sync(machine);

    const [first, ...others] = stores.map(authored);
    for (const other of others) expect(other).toEqual(first);
    expect(sync(secondRound[0])).toMatchObject({ received: 0, sent: 0, purged: 0 });
    expect([...first.entries, ...first.facts].filter(({ id }) => purged.has(id))).toEqual([]);
    const kept = new Set(first.revisions.map(({ id }) => id));
    expect([...written].filter(([id, entry]) => !kept.has(id) && !purged.has(entry))).toEqual([]);
    met.conflicts += first.revisions.filter(({ action }) => action === "conflict").length;
    met.purges += purged.size;
  });
  fc.assert(property, { seed: 6, numRuns: 5, endOnFailure: true });
  expect(met.conflicts).toBeGreaterThan(0);
  expect(met.purges).toBeGreaterThan(0);
});
