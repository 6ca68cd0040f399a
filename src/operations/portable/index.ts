import type { Operation } from "../operation.ts";
import { exportEntries } from "./export.ts";
import { share, unshare } from "./share.ts";

export const PORTABLE_OPERATIONS: Operation[] = [exportEntries, share, unshare];
