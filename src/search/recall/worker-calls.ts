import { inZone } from "../../base/caller-zone.ts";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { chooseExcerpts } from "./choose.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";

/** The rest of the hook's time is for the call to get here and its answer to get back. */
const WORKING_SHARE = 0.8;

export interface RecallRequest extends Omit<PromptRequest, "store" | "deadline"> {
  /** What the hook had left when it asked. Its clock is not ours. */
  leftMs: number;
  /** The hook's time zone. Whoever started the worker may have had another. */
  zone: string;
}

export function recallCalls(store: Store, { byProject }: Settings): Record<string, (request: never) => unknown> {
  return {
    recall({ leftMs, zone, ...request }: RecallRequest): Promise<Recalled[]> {
      // The hook's environment may differ from ours. `byProject` is from the config alone, and does not survive JSON.
      const settings = { ...request.settings, byProject };
      const workMs = leftMs * WORKING_SHARE;
      const deadline = performance.now() + workMs;
      return inZone(zone, () => chooseExcerpts({ ...request, store, settings, deadline }, workMs));
    },
  };
}
