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
export function exchangeText(store: Store, { entry, answer }: Scored, terms: string[]): string | undefined {
  if (entry.kind !== "message") return undefined;
  if (entry.speaker === FAILURE_SPEAKER) return fixText(store, entry);
  const exchange = answer?.exchange ?? exchangeOf(store, entry);
  if (exchange.messages.length === 1) return undefined;
  if (answer) return answerText(answer);
  const quoted: Entry[] = entry.seq === exchange.request?.seq && exchange.closing ? [entry, exchange.closing] : [entry];
  const chars = quoted.length > 1 ? CHARS.beside : CHARS.alone;
  const passages = quoted.map((each) => ({ entry: each, text: excerpt(each.text, terms, chars), index: 0 }));
  return answerText({ exchange, passages });
}
