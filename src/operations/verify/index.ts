import type { Operation } from "../operation.ts";

export const VERIFY_OPERATIONS: Operation[] = [];
