import type { Operation } from "../operation.ts";
import { ask, recap } from "./ask.ts";
import { consolidate, consolidateApply, consolidateStatus, consolidateUndo } from "./consolidate.ts";
import { pages, pagesUpdate } from "./pages.ts";
import { findingClose, proposalAccept, proposalReject, sessionsDistil } from "./proposals.ts";

export const LLM_OPERATIONS: Operation[] = [
  ...[ask, recap, pages, pagesUpdate],
  ...[consolidate, consolidateApply, consolidateUndo, consolidateStatus],
  ...[sessionsDistil, proposalAccept, proposalReject, findingClose],
];
