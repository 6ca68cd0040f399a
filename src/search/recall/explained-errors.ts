// For an error that was neither recorded nor quoted: what the agent once explained in the error's own words.
import { errorLines, TELLS, tellingOf } from "../../agents/transcripts/error-lines.ts";
import { UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { signatureOf } from "../../knowledge/sessions/failures/signature.ts";
import { termFinder } from "../rank/excerpt.ts";
import { chooseAnswers, quotedEntry } from "../rank/outcomes/answers.ts";
import { explains } from "../rank/outcomes/wording.ts";
import { search } from "../rank/search.ts";
import { isParticular } from "./fixes/words.ts";
import { answerLine } from "./line.ts";
import type { PromptRequest, Recalled } from "./prompt.ts";
import { recallScope, stillInContext } from "./scope.ts";

const MOST_MESSAGES = 3;
/** Most errors are new, so a passage needs this many of the error's terms, this share of them, and these points. */
const LEAST = { terms: 3, share: 0.5, points: 10 };
const ROOM = { answers: 1, chars: 750 };

export async function recallExplained(request: Omit<PromptRequest, "prompt">, output: string): Promise<Recalled[]> {
  const { store, settings, project, except, liveSession, deadline } = request;
  // Every merge has conflicts of its own.
  const messages = errorLines(output).filter((line) => tellingOf(line) >= TELLS.complaint && !/^CONFLICT/.test(line));
  const words = new Set(messages.slice(0, MOST_MESSAGES).flatMap(signatureOf).filter(isParticular));
  if (words.size < LEAST.terms || performance.now() > deadline) return [];
  const { query, passages } = await search(store, settings, {
    query: [...words].join(" "),
    scope: recallScope(project, ["sessions"]),
    filter: { except: stillInContext(store, liveSession) },
    limit: 1,
    worker: undefined,
  });
  const termsIn = termFinder(query.terms);
  const telling = passages().filter(
    (passage) =>
      passage.points >= LEAST.points &&
      passage.entry.speaker === "assistant" &&
      explains(passage) &&
      termsIn(passage.text).length >= Math.max(LEAST.terms, LEAST.share * query.terms.length),
  );
  const [answer] = chooseAnswers(telling, ROOM, telling.slice(0, 1));
  if (!answer || except.includes(answer.entry.seq)) return [];
  const { seq, id } = answer.entry;
  const verdicts = await verdictsFor([quotedEntry(answer)], request);
  return [{ seq, id, line: answerLine(answer, verdicts.get(seq) ?? UNCHECKED) }];
}
