import { ask, recap } from "./assist/ask.ts";
import { approve, revoke } from "./claims/approve.ts";
import { check } from "./claims/check.ts";
import { confirm } from "./claims/confirm.ts";
import { history } from "./claims/history.ts";
import { map } from "./claims/map.ts";
import { review } from "./claims/review.ts";
import { rollback } from "./claims/rollback.ts";
import { verify, verifyWith } from "./claims/verify.ts";
import { why } from "./claims/why.ts";
import { code } from "./code/code.ts";
import { installGitHooks, removeGitHooks } from "./code/git-hooks.ts";
import { index, unindex } from "./code/index-tree.ts";
import { collabHandoff } from "./collab/handoff.ts";
import { collabAbandon, collabEnd, collabSend, collabWait } from "./collab/moves.ts";
import { collabStart } from "./collab/start.ts";
import { collabStatus } from "./collab/status.ts";
import { consolidate, consolidateApply, consolidateStatus, consolidateUndo } from "./consolidate/consolidate.ts";
import { list, taxonomy } from "./entries/browse.ts";
import { forget } from "./entries/forget.ts";
import { get } from "./entries/get.ts";
import { findingClose, proposalAccept, proposalReject, sessionsDistil } from "./entries/proposals.ts";
import { remember } from "./entries/remember.ts";
import { pin, restore, revise, supersede, unpin } from "./entries/revise.ts";
import { exportEntries } from "./exchange/export.ts";
import { importEntries } from "./exchange/import.ts";
import { conflicts, conflictsDismiss } from "./graph/conflicts.ts";
import { factQuery, factStatistics, factTimeline } from "./graph/fact-reads.ts";
import { factAdd, factInvalidate, factPurge } from "./graph/fact-writes.ts";
import { link, unlink } from "./graph/links.ts";
import { graphProjection, graphShow } from "./graph/pictures.ts";
import { graph, relate } from "./graph/tools.ts";
import { graphHealth, graphPrune, graphRebuild, graphTopics } from "./graph/upkeep.ts";
import { graphPath, links } from "./graph/walks.ts";
import { jobs } from "./jobs.ts";
import { report } from "./metrics/report.ts";
import { task } from "./metrics/task.ts";
import type { Operation } from "./operation.ts";
import { pages, pagesUpdate } from "./pages/pages.ts";
import { projectList, projectMerge, projectRename } from "./projects/projects.ts";
import { projectSplit } from "./projects/split.ts";
import { proof, proofList, proofReport, proofShow } from "./proof/proof.ts";
import { brief } from "./recall/brief.ts";
import { compact } from "./recall/compact.ts";
import { context } from "./recall/context.ts";
import { backup, backupList, backupRestore } from "./repair/backup.ts";
import { repair } from "./repair/repair.ts";
import { rank } from "./search/rank.ts";
import { search } from "./search/search.ts";
import { drain } from "./sessions/drain.ts";
import { pause, resume } from "./sessions/pause.ts";
import { sessionsResume } from "./sessions/resume.ts";
import { sessions, sessionsExport, sessionsShow } from "./sessions/sessions.ts";
import { share, unshare } from "./share/share.ts";
import { status } from "./status.ts";
import { sync } from "./sync/sync.ts";

/** Every operation, by help topic, in the order of the reference and of the MCP tool list. */
export const OPERATIONS: Record<string, Operation[]> = {
  Notes: [remember, search, list, get, revise, forget, history, supersede, pin, unpin, restore, taxonomy, rank],
  Conversations: [
    brief,
    context,
    compact,
    sessions,
    sessionsShow,
    sessionsResume,
    sessionsExport,
    pause,
    resume,
    drain,
  ],
  Codebase: [index, unindex, code, installGitHooks, removeGitHooks, check, review, confirm, why, rollback, map],
  Evidence: [verify, verifyWith, approve, revoke, proof, proofList, proofShow, proofReport],
  Relations: [
    link,
    unlink,
    links,
    conflicts,
    conflictsDismiss,
    factAdd,
    factQuery,
    factTimeline,
    factInvalidate,
    factPurge,
    factStatistics,
    graphShow,
    graphProjection,
    graphPath,
    graphTopics,
    graphHealth,
    graphPrune,
    graphRebuild,
  ],
  Sharing: [share, unshare, sync],
  Data: [importEntries, exportEntries, backup, backupList, backupRestore, repair],
  Collaboration: [collabStart, collabSend, collabWait, collabStatus, collabHandoff, collabEnd, collabAbandon],
  Models: [
    ask,
    recap,
    pages,
    pagesUpdate,
    consolidate,
    consolidateApply,
    consolidateUndo,
    consolidateStatus,
    sessionsDistil,
    proposalAccept,
    proposalReject,
    findingClose,
  ],
  Usage: [status, report, task, jobs],
  Projects: [projectList, projectRename, projectMerge, projectSplit],
  Internal: [relate, graph],
};
