import type { Candidate } from "../candidates.ts";
import { chooseAnswers } from "../outcomes/answers.ts";
import { tellsNothing } from "../outcomes/wording.ts";
import type { Stage } from "../ranking.ts";
import { isTurn } from "./turns.ts";

/** About a first page of hits. */
const ROOM = { answers: 8, chars: 4200 };
const TIE_BREAK = 1e-6;

/**
 * In recorded work, an error's fix and the message that says what came of an exchange go before those that only match.
 * The messages swap scores, so that their place among notes and code stays. An imported chat has no narration to get
 * past, and is left.
 */
export const outcomes: Stage = (ranking, { fixes, passages }) => {
  const recorded = (): Candidate[] => ranking.all().filter((each) => isTurn(each) && !each.foreign);
  if (recorded().length === 0) return;
  const sessions = new Set(recorded().map(({ session }) => session));
  const answers = chooseAnswers(
    passages().filter((passage) => sessions.has(passage.entry.session) && !tellsNothing(passage)),
    ROOM,
  );
  const first = new Set([...fixes, ...answers.map(({ entry }) => entry.seq)]);
  ranking.bringIn(first);
  const before = ranking.best(undefined, recorded());
  const scores = before.map(({ score }, place) => score + (before.length - place) * TIE_BREAK);
  const leading = [...first].flatMap((seq) => ranking.get(seq) ?? []);
  for (const candidate of leading) candidate.answer = answers.find(({ entry }) => entry.seq === candidate.seq);
  const answered = new Set(answers.flatMap(({ exchange }) => exchange.messages.map(({ seq }) => seq)));
  const { fresh = [], told = [] } = Object.groupBy(
    before.filter((each) => !leading.includes(each)),
    ({ seq }) => (answered.has(seq) ? "told" : "fresh"),
  );
  for (const [place, candidate] of [...leading, ...fresh, ...told].entries()) candidate.score = scores[place] ?? 0;
};
