import type { Operation } from "../operation.ts";
import { ask, recap } from "./ask.ts";

export const LLM_OPERATIONS: Operation[] = [ask, recap];
