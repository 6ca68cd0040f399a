import { existsSync } from "node:fs";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { count, oneLine } from "../../base/text.ts";
import { queueIndex, refuseHome } from "../../knowledge/code/queue.ts";
import { type Totals, totalsOf, treeAt } from "../../knowledge/code/trees.ts";
import { hasModel } from "../../models/embed/queue.ts";
import { pendingJobs } from "../../store/db/jobs.ts";
import { storePath } from "../../store/db/store.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { finishJobs, flag, WAIT } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import type { WithBeforeOpen } from "../service.ts";

interface Indexed extends Totals {
  changed: number;
  removed: number;
  /** Jobs left for the worker, which are mostly chunks to embed. */
  pending: number;
  /** Whether a model is installed to embed them. */
  semantic: boolean;
}

type IndexResult = { root: string } & (Indexed | { queued: true });

export function requireCheckout({ workspace }: Context): Checkout {
  const checkout = workspace.checkout();
  if (checkout) return checkout;
  throw new UserError("That project has no folder on this machine. Run this in its folder, or give --project a path.");
}

const indexing = defineOperation({
  name: "index",
  description: "Index the working tree's code and text. Only what changed is read again.",
  examples: ["index", "index --wait", "index --background"],
  access: "write",
  input: z.object({ wait: WAIT, background: flag("Leave it all to the worker, and return at once.") }),
  async run({ wait, background }, context): Promise<IndexResult> {
    const { store, settings, progress } = context;
    const checkout = requireCheckout(context);
    const { root } = checkout;
    refuseHome(checkout);
    if (background && !wait) {
      queueIndex(store, settings, root, { automatic: false });
      await wakeWorker(settings);
      return { root, queued: true };
    }
    const { indexTree } = await import("../../knowledge/code/indexer.ts");
    const { tree, changed, removed } = await indexTree(store, settings, checkout, (done, total) =>
      progress(`Read ${done} of ${count(total, "file")}`),
    );
    if (wait) await finishJobs(context);
    const pending = pendingJobs(store).total;
    return { root, ...totalsOf(store, tree), changed, removed, pending, semantic: hasModel(settings) };
  },
  render(result, { paint }) {
    const root = oneLine(result.root);
    if ("queued" in result) return `Queued ${root} for indexing. \`moorline status\` shows what is pending.`;
    const { files, changed, removed, skipped } = result;
    const news = changed + removed > 0 ? `${changed} new or changed, ${removed} removed` : "nothing changed";
    const reasons = Object.entries(skipped).map(([reason, amount]) => `${amount} ${reason}`);
    const lines = [`Indexed ${count(files, "file")} in ${root}: ${news}.`];
    if (reasons.length > 0) lines.push(paint("quiet", `Skipped: ${reasons.join(", ")}.`));
    return lines.join("\n");
  },
  notices(result) {
    if ("queued" in result || result.pending === 0) return [];
    return [
      result.semantic
        ? `Keywords are ready. Search by meaning follows in the background, with ${count(result.pending, "job")} left; --wait waits for that.`
        : "Keywords are ready. Search by meaning needs a model: run `moorline setup`.",
    ];
  },
});

export const index: typeof indexing & WithBeforeOpen = {
  ...indexing,
  // A git hook can outlive its home, and must not create a new store there. Git sets GIT_EXEC_PATH for its hooks.
  async beforeOpen(input, { home }) {
    if (!input.background || !process.env.GIT_EXEC_PATH || existsSync(storePath(home))) return input;
    throw new UserError(`${home} has no store, and a git hook makes none. Run \`moorline index\` once.`);
  },
};

export const unindex = defineOperation({
  name: "index drop",
  description: "Remove the working tree's index. Notes stay, and hooks index it again unless auto_index is never.",
  examples: ["index drop"],
  access: "write",
  input: z.object({}),
  async run(_input, context) {
    const { root } = requireCheckout(context);
    const { dropTree } = await import("../../knowledge/code/indexer.ts");
    const tree = treeAt(context.store, root);
    if (tree) await dropTree(context.store, tree);
    return { root, dropped: tree !== undefined };
  },
  render: ({ root, dropped }) =>
    dropped ? `Removed the index of ${oneLine(root)}.` : `${oneLine(root)} has no index.`,
});
