import type { Operation } from "../operation.ts";
import { repair } from "../repair.ts";
import { backup, backupList, backupRestore } from "./backup.ts";
import { exportEntries } from "./export.ts";
import { share, unshare } from "./share.ts";
import { sync } from "./sync.ts";

export const PORTABLE_OPERATIONS: Operation[] = [
  exportEntries,
  backup,
  backupList,
  backupRestore,
  repair,
  share,
  unshare,
  sync,
];
