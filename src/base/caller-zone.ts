import { AsyncLocalStorage } from "node:async_hooks";
import { setCallerZoneSource } from "./zone.ts";

const callersZone = new AsyncLocalStorage<string | undefined>();

/** Runs `work` in the caller's time zone, as the worker and the dashboard serve callers in several zones at once. */
export function inZone<Result>(zone: string | undefined, work: () => Result): Result {
  setCallerZoneSource(() => callersZone.getStore());
  return callersZone.run(zone, work);
}
