import { z } from "zod";
import { clip, count, oneLine } from "../base/text.ts";
import { totalsOf, treeAt } from "../knowledge/code/trees.ts";
import { failedJobs, pendingByKind } from "../store/db/jobs.ts";
import { EMBED_JOB } from "../store/entries/rows.ts";
import { entriesOn, shelvesIn } from "../store/indexes/shelves.ts";
import { defineOperation } from "./operation.ts";

const SHOWN_FAILURES = 20;

export const jobs = defineOperation({
  name: "jobs",
  description: "Show the worker's queue by kind, the jobs that failed, and how much is embedded and indexed.",
  examples: ["jobs"],
  access: "read",
  input: z.object({}),
  run(_input, { store, workspace }) {
    const pending = pendingByKind(store);
    const failed = failedJobs(store);
    const total = entriesOn(shelvesIn(store, { retired: true }));
    const waiting = pending.find(({ kind }) => kind === EMBED_JOB)?.jobs ?? 0;
    const done = Math.max(total - waiting - failed.filter(({ kind }) => kind === EMBED_JOB).length, 0);
    const root = workspace.checkout()?.root;
    const tree = root === undefined ? undefined : treeAt(store, root);
    return {
      pending,
      failed: { count: failed.length, first: failed.slice(0, SHOWN_FAILURES) },
      embedded: { done, total },
      index: root === undefined ? null : { root, files: tree ? totalsOf(store, tree).files : null },
    };
  },
  render({ pending, failed, embedded, index }, { paint }) {
    const queue = pending.map(({ kind, jobs }) => `${jobs} ${kind}`).join(", ");
    return [
      queue ? `Pending: ${queue}.` : "No job is pending.",
      `Embedded: ${embedded.done} of ${count(embedded.total, "entry", "entries")}.`,
      ...(index?.files ? [`Indexed: ${count(index.files, "file")} in ${oneLine(index.root)}.`] : []),
      ...(failed.count > 0 ? [paint("warning", `${count(failed.count, "job")} failed:`)] : []),
      ...failed.first.map(({ kind, target, error }) => `  ${clip(oneLine(`${kind} ${target}: ${error}`), 200)}`),
    ].join("\n");
  },
});
