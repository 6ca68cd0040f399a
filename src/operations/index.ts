import { list, taxonomy } from "./browse.ts";
import { CODE_OPERATIONS } from "./code/index.ts";
import { COLLAB_OPERATIONS } from "./collab/index.ts";
import { EVIDENCE_OPERATIONS } from "./evidence/index.ts";
import { forget } from "./forget.ts";
import { get, history } from "./get.ts";
import { GRAPH_OPERATIONS } from "./graph/index.ts";
import { IMPORT_OPERATIONS } from "./import/index.ts";
import { jobs } from "./jobs.ts";
import { LLM_OPERATIONS } from "./llm/index.ts";
import { METRICS_OPERATIONS } from "./metrics/index.ts";
import type { Operation } from "./operation.ts";
import { PORTABLE_OPERATIONS } from "./portable/index.ts";
import { projectSplit } from "./project-split.ts";
import { projectList, projectMerge, projectRename } from "./projects.ts";
import { rank } from "./rank.ts";
import { RECALL_OPERATIONS } from "./recall/index.ts";
import { remember } from "./remember.ts";
import { pin, restore, revise, supersede, unpin } from "./revise.ts";
import { search } from "./search.ts";
import { SESSION_OPERATIONS } from "./sessions/index.ts";
import { status } from "./status.ts";
import { VERIFY_OPERATIONS } from "./verify/index.ts";

/** By heading, in the order of `--help` and of the tool list. */
export const OPERATIONS: Record<string, Operation[]> = {
  Everyday: [remember, search, get, forget, status],
  Notes: [list, revise, history, supersede, pin, unpin, restore, taxonomy, rank],
  Conversations: [...RECALL_OPERATIONS, ...SESSION_OPERATIONS],
  "Code and claims": [...CODE_OPERATIONS, ...VERIFY_OPERATIONS],
  Evidence: EVIDENCE_OPERATIONS,
  "Links and facts": GRAPH_OPERATIONS,
  "In, out and shared": [...IMPORT_OPERATIONS, ...PORTABLE_OPERATIONS],
  Collaboration: COLLAB_OPERATIONS,
  "With a language model": LLM_OPERATIONS,
  Usage: [...METRICS_OPERATIONS, jobs],
  Projects: [projectList, projectRename, projectMerge, projectSplit],
};
