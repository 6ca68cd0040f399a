import { AsyncLocalStorage } from "node:async_hooks";
import { followCallers } from "./zone.ts";

const callersZone = new AsyncLocalStorage<string | undefined>();

/** Does a caller's work in that caller's time zone. The worker and the dashboard serve several at once. */
export function inZone<Result>(zone: string | undefined, work: () => Result): Result {
  followCallers(() => callersZone.getStore());
  return callersZone.run(zone, work);
}
