import type { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { type ExamineRequest, examineAll } from "./checking/full-check.ts";
import { WorkingTree } from "./tree.ts";

export interface ExamineCall extends ExamineRequest {
  checkout: Checkout;
}

export function verifyCalls(store: Store): Record<string, (request: never) => unknown> {
  return { examine: (call: ExamineCall) => examineAll(store, new WorkingTree(call.checkout), call) };
}
