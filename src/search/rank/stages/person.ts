import { isPerson } from "../../../knowledge/sessions/exchanges.ts";
import { keepingTopScore, type Stage } from "../ranking.ts";
import { isTurn } from "./turns.ts";

const LIFT = { person: 0.3, statement: 0.12, wish: 0.08 };
/** Only the best hits' texts are read, and only their beginnings. */
const READ = { hits: 30, chars: 3000 };
/** A sentence in which speakers tell of themselves or their work, rather than ask or react. */
const STATEMENT = /\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b[^.!?\n]{20,300}(?:[.!\n]|$)/;
const WISH = /\b(?:prefer|rather|always|never|from now on)\b/i;

/** Lifts what a person said, and more what they stated, over an agent's replies, which are longer and match more easily. */
export const person: Stage = (ranking) => {
  const turns = ranking.all().filter(isTurn);
  const own = turns.filter(({ speaker }) => isPerson(speaker) && speaker !== "script");
  keepingTopScore(turns, () => {
    for (const turn of own) turn.score *= 1 + LIFT.person;
    for (const hit of ranking.hits(READ.hits, own)) {
      const text = hit.entry.text.slice(0, READ.chars);
      hit.score *= 1 + LIFT.statement * Number(STATEMENT.test(text)) + LIFT.wish * Number(WISH.test(text));
    }
  });
};
