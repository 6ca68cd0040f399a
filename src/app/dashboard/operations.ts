import { ask } from "../../operations/assist/ask.ts";
import { confirm } from "../../operations/claims/confirm.ts";
import { review } from "../../operations/claims/review.ts";
import { rollback } from "../../operations/claims/rollback.ts";
import { why } from "../../operations/claims/why.ts";
import { index } from "../../operations/code/index-tree.ts";
import { collabStatus } from "../../operations/collab/status.ts";
import { list, taxonomy } from "../../operations/entries/browse.ts";
import { forget } from "../../operations/entries/forget.ts";
import { get } from "../../operations/entries/get.ts";
import { findingClose, proposalAccept, proposalReject } from "../../operations/entries/proposals.ts";
import { remember } from "../../operations/entries/remember.ts";
import { restore, revise, supersede } from "../../operations/entries/revise.ts";
import { conflictsDismiss } from "../../operations/graph/conflicts.ts";
import { graphProjection, graphShow } from "../../operations/graph/pictures.ts";
import { graphHealth } from "../../operations/graph/upkeep.ts";
import { graphPath } from "../../operations/graph/walks.ts";
import { jobs } from "../../operations/jobs.ts";
import { report } from "../../operations/metrics/report.ts";
import { pages, pagesUpdate } from "../../operations/pages/pages.ts";
import { projectList } from "../../operations/projects/projects.ts";
import { proof, proofList, proofReport } from "../../operations/proof/proof.ts";
import { brief } from "../../operations/recall/brief.ts";
import { rank } from "../../operations/search/rank.ts";
import { search } from "../../operations/search/search.ts";
import { sessions, sessionsShow } from "../../operations/sessions/sessions.ts";
import { share, unshare } from "../../operations/share/share.ts";
import { status } from "../../operations/status.ts";
import { instructions } from "./instructions.ts";
import { overview } from "./overview.ts";
import { markdown } from "./rendering.ts";
import { pagesStop } from "./runs.ts";
import { undo } from "./undo.ts";

/** The operations that the page may call, by their names in the API's URLs. The page takes its types from here. */
export const DASHBOARD_OPERATIONS = {
  status,
  brief,
  overview,
  projectList,
  report,
  jobs,
  index,
  list,
  search,
  rank,
  taxonomy,
  get,
  why,
  remember,
  revise,
  rollback,
  supersede,
  forget,
  restore,
  share,
  unshare,
  review,
  instructions,
  confirm,
  conflictsDismiss,
  undo,
  ask,
  pages,
  pagesUpdate,
  pagesStop,
  markdown,
  findingClose,
  proposalAccept,
  proposalReject,
  sessions,
  sessionsShow,
  collabStatus,
  proof,
  proofList,
  proofReport,
  graphShow,
  graphProjection,
  graphPath,
  graphHealth,
};
