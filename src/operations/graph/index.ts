import type { Operation } from "../operation.ts";

export const GRAPH_OPERATIONS: Operation[] = [];
