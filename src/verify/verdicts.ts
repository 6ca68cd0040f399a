import { existsSync } from "node:fs";
import { codeOf } from "../base/errors.ts";
import { askRunningWorker } from "../ipc/client.ts";
import type { Entry } from "../memory/entry.ts";
import { type Checkout, locateCheckout } from "../project/checkout.ts";
import { findProject } from "../project/identify.ts";
import { foldersOf, GLOBAL } from "../project/projects.ts";
import { type Glance, glance } from "./glance.ts";
import { WorkingTree } from "./tree.ts";
import { type CheckContext, UNCHECKED, type Verdict } from "./verdict.ts";
import type { ExamineRequest } from "./worker-calls.ts";

export { type CheckContext, ranksLower, type Status, type Verdict } from "./verdict.ts";

/** How long an ordinary read spends on parsing and git. What is left keeps its verdict by stat and hash. */
const PATIENCE_MS = 5000;
const OUT_OF_TIME: Verdict = { status: "unchecked", reason: "there was no time to check it" };

/** A verdict for each entry, by `seq`, from its project's files as they are now. No fault in checking fails a read. */
export async function verdictsFor(entries: Entry[], context: CheckContext): Promise<Map<number, Verdict>> {
  const { store, deadline = Infinity, thorough } = context;
  const verdicts = new Map(entries.map(({ seq }) => [seq, UNCHECKED]));
  for (const [project, own] of Map.groupBy(entries, (entry) => entry.project)) {
    const checkout = checkoutOf(project, context);
    if (!checkout) continue;
    const tree = new WorkingTree(checkout);
    const open: Entry[] = [];
    for (const entry of own) {
      const { verdict, isProvisional }: Glance =
        performance.now() > deadline
          ? { verdict: OUT_OF_TIME }
          : await glance(store, entry, tree, thorough).catch((error: unknown) => ({ verdict: doubt(error) }));
      verdicts.set(entry.seq, verdict);
      if (isProvisional) open.push(entry);
    }
    if (open.length === 0) continue;
    const settled =
      deadline === Infinity ? await examineHere(open, tree, context) : await examineInWorker(open, checkout, context);
    for (const [seq, verdict] of settled) verdicts.set(seq, verdict);
  }
  return verdicts;
}

/** The files that a project's entries are checked against. Global entries have none. */
export function checkoutOf(project: number, context: CheckContext): Checkout | undefined {
  if (project === GLOBAL) return undefined;
  if (project === context.project?.seq) return context.checkout;
  // Making sure of another project's folder may take git.
  if (context.deadline !== undefined) return undefined;
  return foldersOf(context.store, project)
    .filter((folder) => existsSync(`${folder}/`))
    .map(locateCheckout)
    .find((checkout) => findProject(context.store, checkout)?.seq === project);
}

async function examineHere(entries: Entry[], tree: WorkingTree, context: CheckContext): Promise<[number, Verdict][]> {
  const { store, thorough } = context;
  const { examine } = await import("./examine.ts");
  const until = thorough ? Infinity : performance.now() + PATIENCE_MS;
  const settled: [number, Verdict][] = [];
  for (const entry of entries) {
    if (performance.now() > until) break;
    settled.push([entry.seq, await examine(store, entry, tree).catch(doubt)]);
  }
  return settled;
}

/** The worker finishes even if the answer comes too late, so the next read finds the verdicts kept. */
async function examineInWorker(
  entries: Entry[],
  checkout: Checkout,
  { settings, deadline = 0 }: CheckContext,
): Promise<[number, Verdict][]> {
  const request: ExamineRequest = { seqs: entries.map(({ seq }) => seq), checkout };
  const asked = askRunningWorker<[number, Verdict][]>(settings.home, "examine", request, deadline - performance.now());
  return (await asked.catch(() => undefined)) ?? [];
}

function doubt(error: unknown): Verdict {
  return { status: "unchecked", reason: `checking it failed (${codeOf(error) || "unexpected error"})` };
}
