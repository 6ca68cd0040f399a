import core from "../../../assets/migrations/001-core.sql" with { type: "text" };
import sessions from "../../../assets/migrations/002-sessions.sql" with { type: "text" };
import code from "../../../assets/migrations/003-code.sql" with { type: "text" };
import claims from "../../../assets/migrations/004-claims.sql" with { type: "text" };
import graph from "../../../assets/migrations/005-graph.sql" with { type: "text" };
import imports from "../../../assets/migrations/006-imports.sql" with { type: "text" };
import sync from "../../../assets/migrations/007-sync.sql" with { type: "text" };
import metrics from "../../../assets/migrations/008-metrics.sql" with { type: "text" };
import collab from "../../../assets/migrations/009-collab.sql" with { type: "text" };
import languageModels from "../../../assets/migrations/010-language-models.sql" with { type: "text" };
import evidence from "../../../assets/migrations/011-evidence.sql" with { type: "text" };
import checkouts from "../../../assets/migrations/012-checkouts.sql" with { type: "text" };
import hiddenText from "../../../assets/migrations/013-hidden-text.sql" with { type: "text" };
import injections from "../../../assets/migrations/014-injections.sql" with { type: "text" };
import scriptedRuns from "../../../assets/migrations/015-scripted-runs.sql" with { type: "text" };
import mendMessages from "../../../assets/migrations/016-mend-messages.sql" with { type: "text" };
import lineAnchors from "../../../assets/migrations/017-line-anchors.sql" with { type: "text" };
import vectorSigns from "../../../assets/migrations/018-vector-signs.sql" with { type: "text" };

/** Applied in order; a store's `user_version` counts the ones that it has. A released one is never edited. */
export const MIGRATIONS: string[] = [
  core,
  sessions,
  code,
  claims,
  graph,
  imports,
  sync,
  metrics,
  collab,
  languageModels,
  evidence,
  checkouts,
  hiddenText,
  injections,
  scriptedRuns,
  mendMessages,
  lineAnchors,
  vectorSigns,
];
