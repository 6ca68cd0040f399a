import type { Operation } from "../operation.ts";

export const RECALL_OPERATIONS: Operation[] = [];
