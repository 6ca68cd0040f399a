import { rmSync, statfsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { shortId } from "../../../base/ids.ts";
import { byteSize } from "../../../base/text.ts";
import { damagedError } from "../../../store/db/errors.ts";
import { readMeta } from "../../../store/db/meta.ts";
import type { Store } from "../../../store/db/store.ts";
import { damageTo } from "../damage.ts";
import { type Backup, backUp } from "./copies.ts";
import { automaticBackups } from "./schedule.ts";

/** Adds an automatic backup, and only once that has proved sound deletes the oldest. */
export function rotateBackups(store: Store, kept: number): Backup {
  const home = dirname(store.path);
  const { bavail, bsize } = statfsSync(home);
  const needed = 2 * (statSync(store.path, { throwIfNoEntry: false })?.size ?? 0);
  if (bavail * bsize < needed) {
    throw new UserError(`A backup would leave the disk nearly full. Free ${byteSize(needed - bavail * bsize)}.`);
  }
  // The label has the device id, so a store that was deleted and made anew never rotates out the old one's backups.
  const label = `auto-${shortId(readMeta(store, "device") ?? "")}`;
  const made = backUp(store, undefined, label);
  const damage = damageTo(made.path);
  if (damage) {
    rmSync(made.path);
    throw damagedError(store.path, damage);
  }
  const older = automaticBackups(home).filter(({ path }) => path !== made.path && basename(path).startsWith(label));
  for (const { path } of older.slice(Math.max(kept - 1, 0))) rmSync(path, { force: true });
  return made;
}
