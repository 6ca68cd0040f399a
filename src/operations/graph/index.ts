import type { Operation } from "../operation.ts";
import { conflicts, conflictsDismiss } from "./conflicts.ts";
import { factQuery, factStatistics, factTimeline } from "./fact-reads.ts";
import { factAdd, factInvalidate, factPurge } from "./fact-writes.ts";
import { link, unlink } from "./links.ts";
import { graphProjection, graphShow } from "./pictures.ts";
import { graph, relate } from "./tools.ts";
import { graphHealth, graphPrune, graphRebuild, graphTopics } from "./upkeep.ts";
import { graphPath, links } from "./walks.ts";

export const GRAPH_OPERATIONS: Operation[] = [
  ...[link, unlink, links, conflicts, conflictsDismiss],
  ...[factAdd, factQuery, factTimeline, factInvalidate, factPurge, factStatistics],
  ...[graphShow, graphProjection, graphPath, graphTopics, graphHealth, graphPrune, graphRebuild, relate, graph],
];
