import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { count } from "../../base/text.ts";
import { explainStoreError } from "../../store/db/errors.ts";
import { backupFolder } from "../../store/db/migrate.ts";
import { storePath } from "../../store/db/store.ts";
import { entriesOn, shelvesIn } from "../../store/indexes/shelves.ts";
import { type Backup, backUp, listBackups } from "../../transfer/repair/backup/copies.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import type { WithBeforeOpen } from "../service.ts";

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export const backup = defineOperation({
  name: "backup",
  description: "Copy the whole store to one file, while agents go on using it.",
  examples: ["backup", "backup /mnt/usb/memory.sqlite3"],
  access: "reveal",
  positionals: ["to"],
  input: z.object({
    to: z.string().min(1).optional().describe("A new file, or a folder. The default is `backups` under the home."),
    rotate: flag("Make an automatic backup now, and delete the oldest of those."),
  }),
  async run({ to, rotate }, { store, cwd, settings }) {
    if (rotate && to)
      throw new UsageError("Automatic backups are kept under the home. Leave out --rotate or the path.");
    const made = rotate
      ? (await import("../../transfer/repair/backup/rotate.ts")).rotateBackups(store, settings.backups_kept)
      : backUp(store, to && resolve(cwd, to) + (to.endsWith("/") ? "/" : ""));
    return { ...made, under_home: listBackups(settings.home).some(({ path }) => path === made.path) };
  },
  render: ({ path, bytes }) => `Backed up to ${path} (${megabytes(bytes)}).`,
  notices: ({ under_home }) => (under_home ? [] : ["A later purge does not reach this copy."]),
});

const listing = ({ home }: Settings): { backups: Backup[] } => ({ backups: listBackups(home) });

export const backupList = {
  runWithoutStore: listing,
  ...defineOperation({
    name: "backup list",
    description: "List the backups under the home, newest first.",
    examples: ["backup list"],
    access: "read",
    input: z.object({}),
    run: (_input, { settings }) => listing(settings),
    render: ({ backups }) =>
      backups.map(({ path, bytes }) => `${megabytes(bytes).padStart(10)}  ${path}`).join("\n") ||
      "There is no backup yet. Make one with `moorline backup`.",
  }),
};

interface Restoration {
  file: string;
  /** The folder to which a damaged store was moved. */
  damaged?: string;
  /** There was no store, so the backup has been put in its place already. */
  isInstalled?: boolean;
}

export const backupRestore: WithBeforeOpen = {
  ...defineOperation({
    name: "backup restore",
    description: "Check a backup, then replace the store with it. What it replaces is kept as a backup.",
    examples: ["backup restore /mnt/usb/memory.sqlite3"],
    access: "write",
    positionals: ["file"],
    input: z.object({ file: z.string().describe("The backup's path, or its name under the home.") }),
    async run({ file, damaged, isInstalled }: Restoration, { store, progress }) {
      const { restoreFrom } = await import("../../transfer/repair/backup/restore.ts");
      progress("Restoring");
      const kept = isInstalled ? (damaged ?? null) : await restoreFrom(store, file);
      return { restored: file, entries: entriesOn(shelvesIn(store, {})), kept, damaged: !!damaged };
    },
    render: ({ restored, entries, kept }) =>
      `Restored ${count(entries, "entry", "entries")} from ${restored}.${kept ? `\nWhat it replaced is kept in ${kept}.` : ""}`,
    notices: ({ damaged }) =>
      damaged ? ["That store was damaged, so no purge reaches it. Delete it once you are sure."] : [],
  }),
  async beforeOpen(input, { home }, { cwd, progress }) {
    const { requireSoundCopy, setAsideIfDamaged } = await import("../../transfer/repair/backup/soundness.ts");
    const here = resolve(cwd, String(input.file));
    const underHome = join(backupFolder(home), String(input.file));
    const file = !existsSync(here) && existsSync(underHome) ? underHome : here;
    progress("Checking the backup");
    requireSoundCopy(file, home);
    const damaged = await setAsideIfDamaged(home);
    if (existsSync(storePath(home))) return { ...input, file };
    const { installCopy } = await import("../../transfer/repair/backup/restore.ts");
    progress("Restoring");
    await installCopy(home, file).catch((error: unknown) => {
      throw explainStoreError(error, storePath(home));
    });
    return { ...input, file, damaged, isInstalled: true };
  },
};
