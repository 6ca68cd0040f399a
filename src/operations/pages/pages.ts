import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { count, oneLine } from "../../base/text.ts";
import type { Plan, Task } from "../../extras/pages/plan.ts";
import type { PagesWritten } from "../../extras/pages/write.ts";
import type { Status } from "../../knowledge/claims/verdict.ts";
import type { Estimate } from "../../models/llm/estimate.ts";
import { describeEstimate } from "../assist/estimate.ts";
import { payerOf } from "../assist/payer.ts";
import { requireCheckout } from "../code/index-tree.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { verdictsOn } from "../view.ts";

const SHOWN_TASKS = 20;
const PATH = z.string().optional().describe("Only this file or folder.");

interface Queue {
  queue: Pick<Task, "path" | "why">[];
  /** Pages whose file or folder is gone. An update archives them. */
  gone: string[];
  estimate: Estimate;
}

interface PageView {
  id: string;
  path: string;
  status: Status;
  reason: string | null;
  pinned: boolean;
}

export const pages = defineOperation({
  name: "pages",
  description: "List the pages that a language model wrote on this project's code, and what an update would cost.",
  examples: ["pages", "pages src/billing"],
  access: "reveal",
  positionals: ["path"],
  input: z.object({ path: PATH }),
  async run(input, context): Promise<Queue & { pages: PageView[] }> {
    const { plan, isWithin } = await planFor(input, context);
    const active = [...plan.pages.values()].filter(({ state, source }) => state === "active" && isWithin(source));
    const verdicts = await verdictsOn(active, context);
    const views = active.map(({ seq, id, source: path, pinned }): PageView => {
      const { status = "unchecked", reason = null } = verdicts.get(seq) ?? {};
      return { id, path, status, reason, pinned };
    });
    return { pages: views.sort((a, b) => a.path.localeCompare(b.path)), ...(await queueOf(plan, context)) };
  },
  render({ pages, ...queued }, { paint }) {
    const lines = pages.map(({ id, path, status, reason, pinned }) => {
      const warning = status === "stale" || status === "contradicted" ? `${status.toUpperCase()}: ${reason}` : "";
      const remarks = [pinned && paint("quiet", "pinned"), warning && paint("warning", oneLine(warning))];
      return [paint("id", shortId(id)), oneLine(path), ...remarks].filter(Boolean).join(" ");
    });
    return [lines.join("\n"), describeQueue(queued)].filter(Boolean).join("\n\n");
  },
});

export const pagesUpdate = defineOperation({
  name: "pages update",
  description: "Have a language model write a page for each changed file, then for each folder. Shows the cost first.",
  examples: ["pages update", "pages update src/billing --yes", "pages update src/billing/invoice.ts --force"],
  access: "write",
  positionals: ["path"],
  input: z.object({
    path: PATH,
    yes: flag("Go ahead without asking."),
    force: flag("Also write the pages whose files have not changed."),
  }),
  async run(input, context): Promise<Queue & PagesWritten & { dry_run: boolean }> {
    const { plan } = await planFor(input, context);
    const queued = await queueOf(plan, context);
    const { length: total } = plan.tasks;
    if (total > 0) (await import("../../models/llm/routes.ts")).requireRoute("pages", context.settings);
    const question = `Write ${count(total, "page")}? ${describeEstimate(queued.estimate)}`;
    if (total > 0 && !input.yes && !(await context.confirm(question))) {
      return { ...queued, dry_run: true, written: [], failed: [], left: total };
    }
    const { writePages } = await import("../../extras/pages/write.ts");
    const outcome = await writePages(plan, {
      ...payerOf(context),
      project: context.workspace.ensureProject(),
      checkout: requireCheckout(context),
      onPage: (done, path) => context.progress(`Writing ${done + 1} of ${total}: ${oneLine(path)}`),
    });
    return { ...queued, dry_run: false, ...outcome };
  },
  render({ dry_run, written, left, ...queued }) {
    if (dry_run) return `${describeQueue(queued)}\nNothing was written; go ahead with --yes.`;
    if (queued.queue.length + queued.gone.length === 0) return describeQueue(queued);
    return [
      `Wrote ${count(written.length, "page")}.`,
      queued.gone.length > 0 && `Archived ${queued.gone.length} whose code is gone.`,
      left > 0 && `${left} still to write; the next update goes on from here.`,
    ]
      .filter(Boolean)
      .join(" ");
  },
  notices: ({ written, failed, stopped }) => [
    ...written
      .filter(({ invented }) => invented.length > 0)
      .map(({ id, path, invented }) =>
        oneLine(
          `The page on ${path} (${shortId(id)}) is contradicted: the model made up ${invented.join(", ")}. Revise it, or write it again with --force.`,
        ),
      ),
    ...failed.map(({ path, problem }) => `${oneLine(path)}: ${problem}`),
    ...(stopped ? [stopped] : []),
  ],
  failed: ({ dry_run, left }) => !dry_run && left > 0,
});

async function planFor(
  { path, force }: { path?: string; force?: boolean },
  context: Context,
): Promise<{ plan: Plan; isWithin(path: string): boolean }> {
  const [{ planPages }, { isInside }, { pathsFromRoot }, { refuseHome }] = await Promise.all([
    import("../../extras/pages/plan.ts"),
    import("../../extras/pages/subjects.ts"),
    import("../../knowledge/claims/anchoring/given-files.ts"),
    import("../../knowledge/code/queue.ts"),
  ]);
  const checkout = requireCheckout(context);
  refuseHome(checkout);
  const [within = "."] = pathsFromRoot(path ? [path] : [], context.cwd, checkout);
  const plan = await planPages(context.store, { project: context.workspace.project()?.seq, checkout, within, force });
  const isWithin = (each: string): boolean => isInside(each, within);
  if (path && ![...plan.sources.keys(), ...plan.pages.keys()].some(isWithin)) {
    throw new UsageError(`${oneLine(within)} holds no source that gets a page. Tests and generated code get none.`);
  }
  return { plan, isWithin };
}

async function queueOf({ tasks, gone }: Plan, context: Context): Promise<Queue> {
  const [{ PAGE_TOKENS }, { estimateOf }] = await Promise.all([
    import("../../extras/pages/plan.ts"),
    import("../../models/llm/estimate.ts"),
  ]);
  const usage = { input: tasks.reduce((sum, { tokens }) => sum + tokens, 0), output: tasks.length * PAGE_TOKENS };
  return {
    queue: tasks.map(({ path, why }) => ({ path, why })),
    gone: gone.map(({ source }) => source),
    estimate: estimateOf("pages", usage, context),
  };
}

function describeQueue({ queue, gone, estimate }: Queue): string {
  const items = [...queue, ...gone.map((path) => ({ path, why: "gone" }))];
  if (items.length === 0) return "No page needs writing.";
  return [
    ...items.slice(0, SHOWN_TASKS).map(({ path, why }) => `${why.padEnd(8)} ${oneLine(path)}`),
    ...(items.length > SHOWN_TASKS ? [`and ${items.length - SHOWN_TASKS} more`] : []),
    ...(queue.length > 0 ? [`${count(queue.length, "page")} to write. ${describeEstimate(estimate)}`] : []),
  ].join("\n");
}
