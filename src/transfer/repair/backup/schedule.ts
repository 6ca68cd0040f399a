// Every command passes through here, so this file stays light.
import { statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { selfCommand } from "../../../base/self.ts";
import { childEnvironment, type Settings } from "../../../base/settings.ts";
import { HOUR_MS } from "../../../base/time.ts";
import { type Backup, listBackups } from "./copies.ts";

/** The automatic backups, newest first. */
export function automaticBackups(home: string): Backup[] {
  return listBackups(home).filter(({ path }) => basename(path).startsWith("auto-"));
}

/**
 * Starts a backup if one is due. It checks once an hour, so a new store's first backup and the retry of a failed one
 * both come after an hour. A separate process makes the copy, which would keep this one from answering.
 */
export function backUpIfDue(settings: Settings): void {
  const { home, mode, backup_hours, backups_kept } = settings;
  if (mode !== "trusted" || backups_kept === 0) return;
  const stamp = join(home, "backup.stamp");
  try {
    const lookedAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
    if (lookedAt && Math.abs(Date.now() - lookedAt) < HOUR_MS) return;
    writeFileSync(stamp, "", { mode: 0o600 });
    const [newest] = automaticBackups(home);
    if (!lookedAt || (newest && Math.abs(Date.now() - Date.parse(newest.created_at)) < backup_hours * HOUR_MS)) return;
    Bun.spawn([...selfCommand(), "backup", "--rotate"], {
      cwd: "/",
      env: childEnvironment(settings),
      stdio: ["ignore", "ignore", "ignore"],
      detached: true,
    }).unref();
  } catch {
    // The caller's own work goes ahead, and `doctor` tells of backups that have stopped.
  }
}
