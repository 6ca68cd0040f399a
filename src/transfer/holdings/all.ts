import { CODE_HOLDINGS } from "../../knowledge/code/holdings.ts";
import { GRAPH_HOLDINGS } from "../../knowledge/graph/holdings.ts";
import { SESSION_HOLDINGS } from "../../knowledge/sessions/holdings.ts";
import { METRICS_HOLDINGS } from "../../knowledge/sessions/metrics/holdings.ts";
import { SHARE_HOLDINGS } from "../../knowledge/shared/holdings.ts";
import type { Holdings } from "../../store/db/holdings.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { ENTRY_HOLDINGS } from "../../store/entries/holdings.ts";
import { PROJECT_HOLDINGS } from "../../store/projects/holdings.ts";
import { COLLAB_HOLDINGS, CONSOLIDATION_HOLDINGS, LLM_HOLDINGS } from "./extras.ts";

/** The tables of every subject. Those with only a list have no `project` column, and are purged by triggers. */
export const HOLDINGS: Record<string, Holdings<Entry>> = {
  entries: ENTRY_HOLDINGS,
  sessions: SESSION_HOLDINGS,
  code: CODE_HOLDINGS,
  claims: { tables: ["anchors", "cited_paths", "verdict_cache", "tree_states", "command_runs", "proof_runs"] },
  graph: GRAPH_HOLDINGS,
  imports: { tables: ["imports", "import_batches"] },
  share: SHARE_HOLDINGS,
  metrics: METRICS_HOLDINGS,
  collab: COLLAB_HOLDINGS,
  llm: LLM_HOLDINGS,
  consolidate: CONSOLIDATION_HOLDINGS,
  projects: PROJECT_HOLDINGS,
};
