import { inZone } from "../../base/caller-zone.ts";
import type { Environment, Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { underGitConfig } from "../../store/projects/git-config.ts";
import { chooseExcerpts, type WorkerForRecall } from "./choose.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";

/** The share of the hook's time left that the worker may use. The rest is for the call and its answer to travel. */
const WORKING_SHARE = 0.8;

export interface RecallCalls {
  /** Chooses the excerpts for a prompt. */
  recall(request: RecallRequest): Promise<Recalled[]>;
}

interface RecallRequest extends Omit<PromptRequest, "store" | "deadline"> {
  /** The time that the hook had left when it asked. A deadline would mean nothing on another process's clock. */
  leftMs: number;
  /** The hook's time zone. Whoever started the worker may have had another. */
  zone: string;
  gitConfig: Environment;
}

export function recallCalls(store: Store, { byProject }: Settings, worker: WorkerForRecall): RecallCalls {
  return {
    recall({ leftMs, zone, gitConfig, ...request }) {
      // The hook's settings hold, as its environment may differ. `byProject` is a Map, which JSON loses.
      const settings = { ...request.settings, byProject };
      const deadline = performance.now() + leftMs * WORKING_SHARE;
      const choose = (): Promise<Recalled[]> => chooseExcerpts({ ...request, store, settings, deadline }, worker);
      return inZone(zone, () => underGitConfig(gitConfig, choose));
    },
  };
}
