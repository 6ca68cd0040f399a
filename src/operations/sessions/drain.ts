import { z } from "zod";
import { count, oneLine } from "../../base/text.ts";
import { failedJobs, pendingJobs } from "../../store/db/jobs.ts";
import { finishJobs } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

export const drain = defineOperation({
  name: "drain",
  description: "Run everything that hooks and commands have queued, and try again the jobs that gave up.",
  examples: ["drain"],
  access: "write",
  input: z.object({}),
  async run(_input, context) {
    const { store, settings, progress } = context;
    store.writeDerived(() => store.run("UPDATE jobs SET attempts = 0 WHERE attempts > 0"));
    const { runJobsHere } = await import("../run-jobs.ts");
    await runJobsHere(store, settings, (left) => progress(`${count(left, "job")} left`));
    await finishJobs(context);
    return { pending: pendingJobs(store).total, failed: failedJobs(store) };
  },
  render({ pending, failed }) {
    if (failed.length > 0) return `${count(failed.length, "job")} failed. Mend the cause, then run this again.`;
    if (pending === 0) return "The queue is empty.";
    return `Everything is searchable by keyword. ${count(pending, "entry", "entries")} will be embedded once \`moorline setup\` has fetched the model.`;
  },
  notices: ({ failed }) => failed.slice(0, 10).map(({ kind, target, error }) => oneLine(`${kind} ${target}: ${error}`)),
  failed: ({ failed }) => failed.length > 0,
});
