import type { Settings } from "../base/settings.ts";
import type { Store } from "../store/store.ts";
import { chooseExcerpts } from "./choose.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";

/** The rest of the hook's time is for the call to get here and its answer to get back. */
const WORKING_SHARE = 0.8;

export interface RecallRequest extends Omit<PromptRequest, "store" | "deadline"> {
  /** What the hook had left when it asked. Its clock is not ours. */
  leftMs: number;
}

export function recallCalls(store: Store, { byProject }: Settings): Record<string, (request: never) => unknown> {
  return {
    recall({ leftMs, ...request }: RecallRequest): Promise<Recalled[]> {
      // The hook's environment may differ from ours. `byProject` is from the config alone, and does not survive JSON.
      const settings = { ...request.settings, byProject };
      const workMs = leftMs * WORKING_SHARE;
      return chooseExcerpts({ ...request, store, settings, deadline: performance.now() + workMs }, workMs);
    },
  };
}
