import { UserError } from "../../base/errors.ts";
import { code } from "./code-stage.ts";
import type { Ranking, RankingContext, Stage } from "./ranking.ts";
import { conflicts, facts, links } from "./stages/graph.ts";
import { balance, diversity, engagement, importance } from "./stages/standing.ts";
import { dates, recency } from "./stages/time.ts";
import { conversation, neighbouringTurns } from "./stages/turns.ts";
import { names, person, phrases, preferences, statements, when } from "./stages/wording.ts";

/** In the order that they run, after keywords and meaning are fused. `--explain` and `ranking_off` use these names. */
export const STAGES: Record<string, Stage> = {
  code,
  facts,
  links,
  turns: neighbouringTurns,
  conversation,
  dates,
  names,
  person,
  phrases,
  when,
  statements,
  preferences,
  importance,
  engagement,
  recency,
  diversity,
  balance,
  conflicts,
};

/** The names in a value of `ranking_off`. */
export function stagesOff(setting: string): string[] {
  const off = setting.split(/[\s,]+/).filter((name) => name && name !== "none");
  const unknown = off.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) {
    throw new UserError(
      `ranking_off names "${unknown}", which is no stage. Choose from: ${Object.keys(STAGES).join(", ")}.`,
    );
  }
  return off;
}

export function runStages(ranking: Ranking, context: RankingContext, wanted: string[] = Object.keys(STAGES)): void {
  const off = stagesOff(context.settings.ranking_off);
  for (const [name, stage] of Object.entries(STAGES)) {
    if (off.includes(name) || !wanted.includes(name)) continue;
    stage(ranking, context);
    ranking.credit(name);
  }
}
