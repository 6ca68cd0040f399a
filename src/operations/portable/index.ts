import type { Operation } from "../operation.ts";
import { backup, backupList, backupRestore } from "./backup.ts";
import { exportEntries } from "./export.ts";
import { share, unshare } from "./share.ts";
import { sync } from "./sync.ts";

export const PORTABLE_OPERATIONS: Operation[] = [
  exportEntries,
  backup,
  backupList,
  backupRestore,
  share,
  unshare,
  sync,
];
