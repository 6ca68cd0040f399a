import { list, taxonomy } from "../operations/browse.ts";
import { index } from "../operations/code/index-tree.ts";
import { collabStatus } from "../operations/collab/status.ts";
import { proof, proofList, proofReport } from "../operations/evidence/proof.ts";
import { forget } from "../operations/forget.ts";
import { get } from "../operations/get.ts";
import { conflictsDismiss } from "../operations/graph/conflicts.ts";
import { graphProjection, graphShow } from "../operations/graph/pictures.ts";
import { graphHealth } from "../operations/graph/upkeep.ts";
import { graphPath } from "../operations/graph/walks.ts";
import { jobs } from "../operations/jobs.ts";
import { ask } from "../operations/llm/ask.ts";
import { pages, pagesUpdate } from "../operations/llm/pages.ts";
import { findingClose, proposalAccept, proposalReject } from "../operations/llm/proposals.ts";
import { report } from "../operations/metrics/report.ts";
import { share, unshare } from "../operations/portable/share.ts";
import { projectList } from "../operations/projects.ts";
import { rank } from "../operations/rank.ts";
import { remember } from "../operations/remember.ts";
import { restore, revise, supersede } from "../operations/revise.ts";
import { search } from "../operations/search.ts";
import { sessions, sessionsShow } from "../operations/sessions/sessions.ts";
import { status } from "../operations/status.ts";
import { confirm } from "../operations/verify/confirm.ts";
import { review } from "../operations/verify/review.ts";
import { rollback } from "../operations/verify/rollback.ts";
import { why } from "../operations/verify/why.ts";
import { undo } from "./undo.ts";

/** All that the page may call, by the name in its URL. The page takes its types from here. */
export const OFFERED = {
  ...{ status, projectList, report, jobs, index },
  ...{ list, search, rank, taxonomy, get, why },
  ...{ remember, revise, rollback, supersede, forget, restore, share, unshare },
  ...{ review, confirm, conflictsDismiss, undo },
  ...{ ask, pages, pagesUpdate, findingClose, proposalAccept, proposalReject },
  ...{ sessions, sessionsShow, collabStatus },
  ...{ proof, proofList, proofReport },
  ...{ graphShow, graphProjection, graphPath, graphHealth },
};
