// A backfill that meets a full disk is handed to the worker, which finishes it once there is room.
import { agentNamed } from "../../agents/registry.ts";
import { UserError } from "../../base/errors.ts";
import { type BackfillRecord, spoolBackfill } from "../../knowledge/sessions/spool.ts";
import { isDiskFull } from "../../store/db/errors.ts";
import type { Job, JobContext } from "../../store/db/jobs.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { type BackfillReport, type BackfillRequest, backfill } from "./backfill.ts";

export async function backfillNowOrLater(request: BackfillRequest): Promise<BackfillReport> {
  const { settings, client, since, project, folders, reasoning } = request;
  try {
    return await backfill(request);
  } catch (cause) {
    if (request.dryRun || !isDiskFull(cause)) throw cause;
    const variables = ["HOME", ...(agentNamed(client)?.folderVariables ?? [])];
    const env = Object.fromEntries(variables.map((name) => [name, process.env[name]]));
    spoolBackfill(settings.home, { client, since, project: project?.seq, folders, reasoning, env });
    await wakeWorker(settings);
    throw new UserError(
      `The disk that holds ${settings.home} is full, so not every transcript was read. ` +
        "Free some space, and the rest is read by itself.",
      { cause },
    );
  }
}

export async function finishBackfill({ target }: Job, { store, settings, giveWay }: JobContext): Promise<void> {
  const { project: seq, ...asked }: BackfillRecord = JSON.parse(target);
  const project = seq === undefined ? undefined : projectBySeq(store, seq);
  // If the project was merged away meanwhile, going on would read the transcripts of every project.
  if (seq !== undefined && !project) return;
  await backfill({ ...asked, store, settings, project, onProgress: giveWay });
}
