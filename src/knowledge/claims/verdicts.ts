import type { Entry } from "../../store/entries/entry.ts";
import { replyWithin, runningWorkerClient } from "../../store/ipc/client.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { currentGitConfig } from "../../store/projects/git-config.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { type QuickCheck, quickCheck } from "./checking/quick-check.ts";
import { checkoutOfProject } from "./checkouts.ts";
import { restsOnEvidence } from "./commands/proof-notes.ts";
import { WorkingTree } from "./tree.ts";
import { type CheckContext, UNCHECKED, type Verdict, verdictOnError } from "./verdict.ts";
import type { ClaimCalls } from "./worker-calls.ts";

/** How long an ordinary read spends on parsing and git. */
const TIMEOUT_MS = 3000;
const WORKER_WAIT_MS = TIMEOUT_MS + 1000;
const OUT_OF_TIME: Verdict = { status: "unchecked", reason: "there was no time to check it" };

export interface VerdictContext extends CheckContext {
  /** Set inside the worker, which calls itself directly. Any other process asks it over the socket. */
  worker?: ClaimCalls;
}

/** A verdict for each entry, by `seq`, from its project's files as they are now. An error gives `unchecked`. */
export async function verdictsFor(entries: Entry[], context: VerdictContext): Promise<Map<number, Verdict>> {
  const { store, deadline = Infinity, thorough } = context;
  const verdicts = new Map(entries.map(({ seq }) => [seq, UNCHECKED]));
  const trees = new Map<number, WorkingTree>();
  for (const [project, own] of Map.groupBy(entries, (entry) => entry.project)) {
    const checkout = checkoutOf(project, context);
    if (!checkout) continue;
    const tree = trees.getOrInsert(project, new WorkingTree(checkout));
    const provisional: Entry[] = [];
    for (const entry of own) {
      const { verdict, isProvisional }: QuickCheck =
        performance.now() > deadline
          ? { verdict: OUT_OF_TIME }
          : await quickCheck(store, entry, tree, thorough).catch((error: unknown) => ({
              verdict: verdictOnError(error),
            }));
      verdicts.set(entry.seq, verdict);
      if (isProvisional) provisional.push(entry);
    }
    if (provisional.length === 0) continue;
    for (const [seq, verdict] of await fullCheck(provisional, tree, context)) verdicts.set(seq, verdict);
  }
  for (const entry of entries.filter(restsOnEvidence)) {
    const { withEvidence } = await import("./commands/verdicts.ts");
    const cited = verdicts.get(entry.seq) ?? UNCHECKED;
    verdicts.set(entry.seq, await withEvidence(cited, entry, trees.get(entry.project), context).catch(verdictOnError));
  }
  return verdicts;
}

/** The files that a project's entries are checked against. Global entries have none. */
export function checkoutOf(project: number, context: CheckContext): Checkout | undefined {
  if (project === GLOBAL) return undefined;
  if (project === context.project?.seq) return context.checkout;
  // Confirming that a folder still holds the other project may take git, which a hook has no time for.
  if (context.deadline !== undefined) return undefined;
  return checkoutOfProject(context.store, project);
}

/**
 * Runs the full check, in the worker if one is running: it has its grammars compiled, and caches the verdicts for the
 * next read even if its answer comes too late. An entry that is not reached in time is left out.
 */
async function fullCheck(entries: Entry[], tree: WorkingTree, context: VerdictContext): Promise<[number, Verdict][]> {
  const { store, settings, deadline, thorough } = context;
  const request = { entries, mayKeep: settings.mode === "trusted", timeoutMs: thorough ? Infinity : TIMEOUT_MS };
  if (!thorough) {
    const waitMs = deadline === undefined ? WORKER_WAIT_MS : deadline - performance.now();
    const worker = context.worker ?? runningWorkerClient<ClaimCalls>(settings.home, waitMs);
    const asked = worker.examine({ ...request, checkout: tree.checkout, gitConfig: currentGitConfig() });
    const answer = await replyWithin(waitMs, asked);
    if (answer || deadline !== undefined) return answer ?? [];
  }
  return (await import("./checking/full-check.ts")).examineAll(store, tree, request);
}
