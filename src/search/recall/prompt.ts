import type { Settings } from "../../base/settings.ts";
import { zoneName } from "../../base/zone.ts";
import type { Store } from "../../store/db/store.ts";
import { replyWithin, runningWorkerClient } from "../../store/ipc/client.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { currentGitConfig } from "../../store/projects/git-config.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { Explain } from "./explain.ts";
import type { RecallCalls } from "./worker-calls.ts";

/** The share of its time that the hook waits for the worker. The rest is enough for its own search by keyword. */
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
  /** The agent, if no conversation is on record to tell it. */
  client?: string;
  explain?: Explain;
}

export interface Recalled {
  seq: number;
  id: string;
  line: string;
  /** For a line from an earlier conversation, the messages that it quotes, by `seq`. */
  quoted?: number[];
}

/**
 * The few lines that a prompt should bring with it, which is mostly none. The caller fences them.
 * A running worker does the choosing: the same code takes several times as long in a process that has just started.
 */
export async function recallForPrompt(request: PromptRequest): Promise<Recalled[]> {
  const { settings, checkout, project, prompt, except, liveSession, deadline } = request;
  const leftMs = deadline - performance.now();
  if (settings.prompt_excerpts < 1 || settings.mode === "restricted" || leftMs <= 0) return [];

  const worker = runningWorkerClient<RecallCalls>(settings.home, leftMs);
  const caller = { leftMs, zone: zoneName(), gitConfig: currentGitConfig() };
  const asked = worker.recall({ settings, checkout, project, prompt, except, liveSession, ...caller });
  const answer = await replyWithin(leftMs * WORKER_SHARE, asked);
  if (answer) return answer;

  const { chooseExcerpts } = await import("./choose.ts");
  const byKeyword = await chooseExcerpts(request);
  // The worker may have answered meanwhile, and its choice is better, as it goes by meaning too.
  return (await replyWithin(0, asked)) ?? byKeyword;
}
