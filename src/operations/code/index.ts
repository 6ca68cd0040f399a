import type { Operation } from "../operation.ts";

export const CODE_OPERATIONS: Operation[] = [];
