import type { Checkout } from "../project/checkout.ts";
import type { Store } from "../store/store.ts";
import { type ExamineRequest, examineAll } from "./examine.ts";
import { WorkingTree } from "./tree.ts";

export interface ExamineCall extends ExamineRequest {
  checkout: Checkout;
}

export function verifyCalls(store: Store): Record<string, (request: never) => unknown> {
  return { examine: (call: ExamineCall) => examineAll(store, new WorkingTree(call.checkout), call) };
}
