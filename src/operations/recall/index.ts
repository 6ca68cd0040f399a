import type { Operation } from "../operation.ts";
import { compact } from "./compact.ts";
import { context } from "./context.ts";

export const RECALL_OPERATIONS: Operation[] = [context, compact];
