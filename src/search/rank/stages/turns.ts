import type { Store } from "../../../store/db/store.ts";
import type { Candidate } from "../candidates.ts";
import { keepingTopScore, type Stage } from "../ranking.ts";

const SEEDS = 20;
/** The share of a matching turn's score that goes to the turns around it. An answer seldom repeats its question. */
const TURNS = { before: 0.2, after: 0.05, answer: 0.3, secondAfter: 0.12, conversation: 0.4, words: 0.4 };

export function isTurn({ kind, session }: Candidate): boolean {
  return kind === "message" && session !== null;
}

/** A turn rarely stands alone: it gains from the matches just before and after it. */
export const neighbouringTurns: Stage = (ranking, { store }) => {
  const gains = new Map<number, number>();
  for (const seed of ranking.hits(SEEDS, ranking.all().filter(isTurn))) {
    const [before, after, secondAfter] = neighboursOf(store, seed);
    const asks = /[?？]/.test(seed.entry.text.slice(-200));
    const shares = [
      [before, TURNS.before],
      [after, asks ? TURNS.answer : TURNS.after],
      [secondAfter, TURNS.secondAfter],
    ] as const;
    for (const [seq, share] of shares) if (seq) gains.set(seq, (gains.get(seq) ?? 0) + share * seed.score);
  }
  ranking.bringIn(gains.keys());
  const turns = ranking.all().filter(isTurn);
  keepingTopScore(turns, () => {
    for (const turn of turns) turn.score += gains.get(turn.seq) ?? 0;
  });
};

/** A turn gains from the best match in its conversation, which is likely to be about the same thing. */
export const conversation: Stage = (ranking) => {
  const turns = ranking.all().filter(isTurn);
  keepingTopScore(turns, () => {
    for (const together of Map.groupBy(turns, ({ session }) => session).values()) {
      const best = Math.max(...together.map(({ score }) => score));
      const words = Math.max(...together.map(({ parts }) => parts.keywords ?? 0));
      for (const turn of together) turn.score += TURNS.conversation * best + 2 * TURNS.words * words;
    }
  });
};

/** The turn before a message and the two after it. Traces of tool calls, which have importance 1, are skipped. */
function neighboursOf(store: Store, { seq, session, shelf }: Candidate): (number | null)[] {
  const turn = (side: string, order: string): string =>
    `(SELECT seq FROM entries INDEXED BY entries_by_session
      WHERE session = ?2 AND seq ${side} ?1 AND shelf = ?3 AND kind = 'message' AND importance > 1 ORDER BY seq ${order})`;
  const sql = `SELECT ${turn("<", "DESC")}, ${turn(">", "ASC")}, ${turn(">", "ASC LIMIT 1 OFFSET 1")}`;
  return store.rows<(number | null)[]>(sql, seq, session, shelf)[0] ?? [];
}
