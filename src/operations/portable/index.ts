import type { Operation } from "../operation.ts";
import { exportEntries } from "./export.ts";

export const PORTABLE_OPERATIONS: Operation[] = [exportEntries];
