import { z } from "zod";
import { VERSION } from "../base/self.ts";
import { count } from "../base/text.ts";
import { disablingTable } from "../knowledge/sessions/disabled-projects.ts";
import { pausesOn } from "../knowledge/sessions/exclusions.ts";
import { spooled } from "../knowledge/sessions/spool.ts";
import { hasModel } from "../models/embed/queue.ts";
import { pendingJobs } from "../store/db/jobs.ts";
import { entriesOn, GROUPS, shelvesIn } from "../store/indexes/shelves.ts";
import { wakeWorker, workerStatus } from "../store/ipc/client.ts";
import { GLOBAL } from "../store/projects/projects.ts";
import { finishJobs, WAIT } from "./inputs.ts";
import { defineOperation, ONLY_READS } from "./operation.ts";

export const status = defineOperation({
  name: "status",
  description: "Show what is stored, what is queued, and whether the worker runs.",
  examples: ["status", "status --wait --json"],
  access: "read",
  input: z.object({ wait: WAIT }),
  tool: { annotations: ONLY_READS, description: "Show the project, entry counts and pending work.", fields: {} },
  async run({ wait }, context) {
    const { store, settings, workspace } = context;
    if (wait && store.writable) (await import("../knowledge/sessions/absorb.ts")).absorbSpool(store, settings);
    if (wait) await finishJobs(context);
    const project = workspace.project();
    const folder = workspace.checkout()?.root;
    const here = shelvesIn(store, { projects: project ? [project.seq] : [] });
    const worker = (await workerStatus(settings.home)) ?? null;
    // Count the spool before the queue, so that a record which moves to the queue in between is not missed.
    const spoolCount = spooled(settings.home).length;
    const { total, withoutEmbedding } = pendingJobs(store);
    // Start a worker if work is waiting, so that polling `status` shows progress even after a worker was killed.
    if (!worker && store.writable && spoolCount + (hasModel(settings) ? total : withoutEmbedding) > 0)
      await wakeWorker(settings);
    return {
      entries: entriesOn(shelvesIn(store, {})),
      pending: spoolCount + total,
      worker,
      project: project?.name ?? null,
      groups: Object.fromEntries(
        GROUPS.map((group) => [group, entriesOn(here.filter(({ grouping }) => grouping === group))]),
      ),
      global: entriesOn(shelvesIn(store, { projects: [GLOBAL] })),
      model: { name: settings.model, installed: hasModel(settings) },
      mode: settings.mode,
      paused: pausesOn(store, { project: project?.seq, conversations: [] })[0] ?? null,
      disabled: settings.disable || (folder !== undefined && disablingTable(settings, store, folder) !== undefined),
      home: settings.home,
      routed: settings.home !== settings.mainHome,
      version: VERSION,
    };
  },
  render(
    { entries, pending, worker, project, groups, global, model, mode, paused, disabled, home, routed },
    { paint },
  ) {
    const sizes = Object.entries(groups).map(([group, size]) => `${size} in ${group}`);
    const rows = {
      project: project ? `${project}: ${sizes.join(", ")}` : "nothing stored for this folder yet",
      store: `${count(entries, "entry", "entries")} (${global} global) in ${home}${routed ? ", the home that this folder is routed to" : ""}`,
      model: model.installed
        ? model.name
        : `${model.name} is not installed, so search uses keywords; run \`moorline setup\``,
      worker: worker
        ? `running as ${worker.pid} (${worker.problem ?? worker.runtime ?? "no model loaded"})`
        : "starts when needed",
      pending: count(pending, "job"),
      mode,
      ...(paused && { hooks: `paused for ${paused === "project" ? "this project" : paused}; see \`moorline resume\`` }),
      ...(disabled && { hooks: "off here, by `disable` in config.toml or by MOORLINE_DISABLE" }),
    };
    return Object.entries(rows)
      .map(([name, value]) => `${paint("quiet", name.padEnd(8))}${value}`)
      .join("\n");
  },
});
