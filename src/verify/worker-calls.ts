import type { Store } from "../store/store.ts";

export function verifyCalls(_store: Store): Record<string, (request: never) => unknown> {
  return {};
}
