import { RECORDED_AGENTS } from "../../../agents/registry.ts";
import { tokensOf } from "../../../store/indexes/terms.ts";
import { keepingTopScore, type Ranking, type Stage } from "../ranking.ts";
import { isTurn } from "./turns.ts";

// The stages that look at who spoke and how. Only the best hits' texts are read, and only their beginnings.
const HITS_READ = 30;
const READ_CHARS = 3000;

const LIFT = { name: 0.1, person: 0.3, statement: 0.12, preference: 0.08, when: 0.2 };

const AGENT = new RegExp(
  `^(assistant|agent|subagent|reasoning|script|tools?|ai|bot|model|system|chatgpt|${RECORDED_AGENTS.join("|")})$`,
  "i",
);
/** A sentence in which speakers tell of themselves or their work, rather than ask or react. */
const STATEMENT = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b[^.!?\n]{20,300}(?:[.!\n]|$)/;
const PREFERENCE =
  /\b(?:I|we)(?:'d| would| really| do|'m| am)? (?:prefer|rather|always|never|usually|like|love|hate|enjoy|avoid|don't (?:like|want))\b|\b(?:my|our) favou?rite\b|(?:^|[.!?]\s+)(?:please )?(?:always|never)\b|\bfrom now on\b/i;
const ASKS_WHEN = /^\W*when\b|\b(?:how long|since when|(?:what|which) (?:date|day|month|year))\b/i;
const TELLS_WHEN =
  /\b(?:yesterday|to(?:day|night|morrow)|ago|since|(?:last|next|this) (?:night|week(?:end)?|month|year|spring|summer|autumn|fall|winter)|(?:days|weeks?|months?|years?)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d)\b/i;

/** Lifts the turns of a speaker whom the query names. */
export const names: Stage = (ranking, { query }) => {
  const words = new Set(tokensOf(query.text.toLowerCase()).map((word) => word.replace(/['’]s$/, "")));
  const turns = ranking.all().filter(isTurn);
  keepingTopScore(turns, () => {
    for (const turn of turns) {
      if (words.has(turn.speaker?.toLowerCase().split(" ")[0] ?? "")) turn.score *= 1 + LIFT.name;
    }
  });
};

/** Lifts what a person said over an agent's replies, which are longer and so match more easily. */
export const person: Stage = (ranking) => {
  const turns = ranking.all().filter(isTurn);
  keepingTopScore(turns, () => {
    for (const turn of turns) if (!AGENT.test(turn.speaker ?? "")) turn.score *= 1 + LIFT.person;
  });
};

export const statements: Stage = (ranking) => liftTurns(ranking, STATEMENT, LIFT.statement);

export const preferences: Stage = (ranking) => liftTurns(ranking, PREFERENCE, LIFT.preference);

/** If the query asks when, lifts the texts that mention a time. */
export const when: Stage = (ranking, { query }) => {
  if (!ASKS_WHEN.test(query.text)) return;
  for (const hit of ranking.hits(HITS_READ)) {
    if (TELLS_WHEN.test(hit.entry.text.slice(0, READ_CHARS))) hit.score *= 1 + LIFT.when;
  }
};

function liftTurns(ranking: Ranking, pattern: RegExp, lift: number): void {
  const turns = ranking.all().filter(isTurn);
  keepingTopScore(turns, () => {
    for (const hit of ranking.hits(HITS_READ, turns)) {
      if (!AGENT.test(hit.speaker ?? "") && pattern.test(hit.entry.text.slice(0, READ_CHARS))) hit.score *= 1 + lift;
    }
  });
}
