import { exchangeOf } from "../../knowledge/sessions/exchanges.ts";
import { FAILURE_SPEAKER } from "../../knowledge/sessions/failures/failure.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { excerpt } from "../rank/excerpt.ts";
import { answerText } from "../rank/outcomes/answers.ts";
import type { Scored } from "../rank/policy.ts";
import { fixText } from "./fixes.ts";

const CHARS = { alone: 400, beside: 240 };

/** How a search shows a message: a reply with its request, a request with its reply, and a failure with its fix. */
export function exchangeText(
  store: Store,
  { entry, answer }: Scored,
  terms: string[],
  until = Infinity,
): string | undefined {
  if (entry.kind !== "message") return undefined;
  if (entry.speaker === FAILURE_SPEAKER) return until === Infinity ? fixText(store, entry) : undefined;
  const exchange = answer?.exchange ?? exchangeOf(store, entry);
  if (exchange.messages.length === 1) return undefined;
  if (answer) return answerText(answer);
  const { request, closing } = exchange;
  const quoted: Entry[] =
    entry.seq === request?.seq && closing && closing.created_at < until ? [entry, closing] : [entry];
  const chars = quoted.length > 1 ? CHARS.beside : CHARS.alone;
  const passages = quoted.map((each) => ({ entry: each, text: excerpt(each.text, terms, chars), index: 0 }));
  return answerText({ exchange, passages });
}
