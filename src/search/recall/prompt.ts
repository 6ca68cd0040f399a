import type { Settings } from "../../base/settings.ts";
import { zoneName } from "../../base/zone.ts";
import type { Store } from "../../store/db/store.ts";
import { askRunningWorker } from "../../store/ipc/client.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { RecallRequest } from "./worker-calls.ts";

/** The worker has this share of the time left to itself. The rest is enough for a search by keyword here. */
const WORKER_SHARE = 0.5;

export interface LiveSession {
  id: string;
  /** What the conversation said from this time on is still in its context. */
  since: number;
}

export interface PromptRequest {
  store: Store;
  settings: Settings;
  checkout: Checkout | undefined;
  project: Project | undefined;
  prompt: string;
  /** The entries that the conversation was already given, by `seq`. */
  except: number[];
  liveSession: LiveSession | undefined;
  /** In `performance.now()` milliseconds. */
  deadline: number;
}

export interface Recalled {
  seq: number;
  id: string;
  line: string;
}

/**
 * The few lines that a prompt should bring with it, which is mostly none. The caller fences them.
 * A running worker does the choosing: the same code takes several times as long in a process that has just started.
 */
export async function recallForPrompt(request: PromptRequest): Promise<Recalled[]> {
  const { settings, checkout, project, prompt, except, liveSession, deadline } = request;
  const leftMs = deadline - performance.now();
  if (settings.prompt_excerpts < 1 || settings.mode === "restricted" || leftMs <= 0) return [];

  const waitMs = leftMs * WORKER_SHARE;
  const call: RecallRequest = { settings, checkout, project, prompt, except, liveSession, leftMs, zone: zoneName() };
  const asked = askRunningWorker<Recalled[]>(settings.home, "recall", call, leftMs).catch(() => undefined);
  const answerWithin = (ms: number): Promise<Recalled[] | "late" | undefined> =>
    Promise.race([asked, Bun.sleep(ms).then(() => "late" as const)]);
  const answer = await answerWithin(waitMs);
  if (Array.isArray(answer)) return answer;

  const { chooseExcerpts } = await import("./choose.ts");
  const chosen = await chooseExcerpts(request, answer === "late" ? 0 : waitMs);
  // The worker's answer may have come meanwhile, and it knows the meaning.
  const belated = await answerWithin(0);
  return Array.isArray(belated) ? belated : chosen;
}
