import type { Operation } from "../operation.ts";
import { report } from "./report.ts";
import { task } from "./task.ts";

export const METRICS_OPERATIONS: Operation[] = [report, task];
