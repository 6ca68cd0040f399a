import { CODE_HOLDINGS } from "../code/holdings.ts";
import { COLLAB_HOLDINGS } from "../collab/holdings.ts";
import { CONSOLIDATION_HOLDINGS } from "../consolidate/holdings.ts";
import { GRAPH_HOLDINGS } from "../graph/holdings.ts";
import { LLM_HOLDINGS } from "../llm/holdings.ts";
import type { Entry } from "../memory/entry.ts";
import { ENTRY_HOLDINGS } from "../memory/holdings.ts";
import { METRICS_HOLDINGS } from "../metrics/holdings.ts";
import { PROJECT_HOLDINGS } from "../project/holdings.ts";
import { SESSION_HOLDINGS } from "../sessions/holdings.ts";
import { SHARE_HOLDINGS } from "../share/holdings.ts";
import type { Holdings } from "../store/holdings.ts";

/** Every subject that has a table. Those with only a list have no `project`, and triggers do their purging. */
export const HOLDINGS: Record<string, Holdings<Entry>> = {
  entries: ENTRY_HOLDINGS,
  sessions: SESSION_HOLDINGS,
  code: CODE_HOLDINGS,
  claims: { tables: ["anchors", "cited_paths", "verdict_cache"] },
  graph: GRAPH_HOLDINGS,
  imports: { tables: ["imports", "import_batches"] },
  share: SHARE_HOLDINGS,
  metrics: METRICS_HOLDINGS,
  collab: COLLAB_HOLDINGS,
  llm: LLM_HOLDINGS,
  consolidate: CONSOLIDATION_HOLDINGS,
  evidence: { tables: ["tree_states", "command_runs", "proof_runs"] },
  projects: PROJECT_HOLDINGS,
};
