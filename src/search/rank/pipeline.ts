import type { Ranking, RankingContext, Stage } from "./ranking.ts";
import { namesIn, STAGE_NAMES, type StageName } from "./stage-names.ts";
import { code } from "./stages/code.ts";
import { conflicts, facts, links } from "./stages/graph.ts";
import { outcomes } from "./stages/outcomes.ts";
import { person } from "./stages/person.ts";
import { dates, recency } from "./stages/time.ts";
import { conversation, neighbouringTurns } from "./stages/turns.ts";
import { balance, diversity, importance } from "./stages/weight.ts";

const STAGES: Record<StageName, Stage> = {
  code,
  facts,
  links,
  turns: neighbouringTurns,
  conversation,
  dates,
  person,
  importance,
  recency,
  diversity,
  outcomes,
  balance,
  conflicts,
};

/** Runs the wanted stages that `ranking_off` does not name. Any other name in that setting is ignored here. */
export function runStages(ranking: Ranking, context: RankingContext, wanted: StageName[] = STAGE_NAMES): void {
  const off = namesIn(context.settings.ranking_off);
  for (const name of wanted) {
    if (off.includes(name)) continue;
    STAGES[name](ranking, context);
    ranking.recordChanges(name);
  }
}
