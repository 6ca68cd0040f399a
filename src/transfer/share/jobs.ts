import { existsSync } from "node:fs";
import { SHARED_NOTES_JOB } from "../../knowledge/shared/queue.ts";
import type { JobHandler } from "../../store/db/jobs.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { refreshSharedNotes } from "./refresh.ts";

export const SHARE_JOBS: Record<string, JobHandler> = {
  async [SHARED_NOTES_JOB]({ target: root }, { store }) {
    if (existsSync(root)) await refreshSharedNotes(store, locateCheckout(root));
  },
};
