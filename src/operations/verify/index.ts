import type { Operation } from "../operation.ts";
import { check } from "./check.ts";
import { confirm } from "./confirm.ts";
import { map } from "./map.ts";
import { review } from "./review.ts";
import { rollback } from "./rollback.ts";
import { why } from "./why.ts";

export const VERIFY_OPERATIONS: Operation[] = [check, review, confirm, why, rollback, map];
