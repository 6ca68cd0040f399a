// Chooses the passages to quote, and words them as one line for each exchange.
import { clip, oneLine } from "../../../base/text.ts";
import type { Exchange } from "../../../knowledge/sessions/exchanges.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { hashOf } from "../../../store/entries/rows.ts";
import { intentOf } from "../../../store/indexes/intent.ts";
import { parseQuery } from "../../../store/indexes/query.ts";
import { termsOf } from "../../../store/indexes/terms.ts";
import { passagesOf } from "./passages.ts";
import type { Weighed } from "./weighed.ts";
import { hasNewLiteral } from "./wording.ts";

/** No passage is quoted that is this many points behind the best. */
const SPREAD = 7;
/** A long passage is likelier to hold the answer, but takes the room of several. */
const POINTS_PER_LENGTH = 0.6;
/** A passage with this share of its words in a better one only repeats it. */
const REPEAT_SHARE = 0.6;
const REQUEST_CHARS = 70;
/** About what an answer's id, date and speakers take, and what each further message and passage adds. */
const OVERHEAD = { answer: 42, speaker: 10, passage: 3 };
/** The best passage is cut to fit, but to no less than this. */
const LEAST_CHARS = 40;
export const SPEAKER_CHARS = 24;

/** What came of one exchange. */
export interface Answer {
  /** The message that holds the best passage. */
  entry: Entry;
  exchange: Exchange;
  /** Best first. */
  passages: Weighed[];
}

type Quote = Pick<Weighed, "entry" | "text" | "index">;

export interface Room {
  answers: number;
  /** For all the answers together, in bytes of UTF-8. */
  chars: number;
}

/** The best passages that fit, by exchange, best first. Those in `first` are taken before any other. */
export function chooseAnswers(bestFirst: Weighed[], room: Room, first: Weighed[] = []): Answer[] {
  const least = (bestFirst[0]?.points ?? 0) - SPREAD;
  const worth = ({ points, text }: Weighed): number => points - POINTS_PER_LENGTH * Math.log(text.length + 30);
  const rest = bestFirst.filter(({ points }) => points >= least).sort((a, b) => worth(b) - worth(a));
  const answers = new Map<number | undefined, Answer>();
  const gists = new Map<Exchange, string>();
  const said: { passage: Weighed; words: Set<string> }[] = [];
  let left = room.chars;
  const take = (passage: Weighed, repeatShare: number): boolean => {
    const { entry, exchange, text } = passage;
    const key = exchange.messages[0]?.seq;
    const answer = answers.get(key);
    if (left <= 0 || (!answer && answers.size >= room.answers)) return false;
    const opening = answer
      ? 0
      : OVERHEAD.answer + (entry === exchange.request ? 0 : gists.getOrInsertComputed(exchange, gistOfRequest).length);
    const turn = answer && !answer.passages.some((other) => other.entry === entry) ? OVERHEAD.speaker : 0;
    const cost = opening + turn + OVERHEAD.passage + Buffer.byteLength(text);
    if (cost > left && answers.size > 0) return false;
    const words = new Set(termsOf(text));
    const alike = said.filter((other) => words.intersection(other.words).size >= repeatShare * words.size);
    if (alike.some((other) => other.passage.exchange === exchange || !hasNewLiteral(text, other.passage.text)))
      return false;
    const fitting = Math.floor(text.length * (1 - (cost - left) / Buffer.byteLength(text)));
    const kept = cost > left ? { ...passage, text: clip(text, Math.max(fitting, LEAST_CHARS)) } : passage;
    answers.getOrInsert(key, { entry, exchange, passages: [] }).passages.push(kept);
    said.push({ passage, words });
    left -= cost;
    return true;
  };
  for (const passage of [...first, ...rest]) {
    const { entry, exchange } = passage;
    // What is to be taken first may well differ in one word only, as a reversal does.
    if (!take(passage, first.includes(passage) ? 1 : REPEAT_SHARE) || entry !== exchange.request) continue;
    // A request does not come without what came of it.
    const outcome = bestFirst.find((other) => other.entry === exchange.closing);
    if (outcome) take(outcome, 1);
  }
  return [...answers.values()];
}

/** The answer's message, with only what is quoted as its text. */
export function quotedEntry({ entry, passages }: Answer): Entry {
  const quoted = { ...entry, text: passages.map(({ text }) => text).join("\n") };
  return { ...quoted, hash: hashOf(quoted) };
}

/** As `user: … | assistant: …`, in the order in which it was said, and opening with the request. */
export function answerText({ exchange, passages }: { exchange: Exchange; passages: Quote[] }): string {
  const { request } = exchange;
  const quoted = passages.toSorted((a, b) => a.entry.seq - b.entry.seq || a.index - b.index);
  const gist = request && quoted[0]?.entry.seq !== request.seq ? gistOfRequest(exchange) : "";
  const parts = request && gist ? [{ entry: request, text: gist, index: -1 }, ...quoted] : quoted;
  const texts = parts.map(({ entry, text, index }, place) => {
    const previous = parts[place - 1];
    if (previous?.entry.speaker !== entry.speaker) return `${previous ? "| " : ""}${speakerOf(entry)}: ${text}`;
    return previous.entry.seq === entry.seq && previous.index === index - 1 ? text : `… ${text}`;
  });
  return oneLine(texts.join(" "));
}

function speakerOf({ speaker, kind }: Entry): string {
  return clip(speaker ?? kind, SPEAKER_CHARS);
}

/** How the request begins, or nothing if it is one such as "go ahead". */
function gistOfRequest({ request }: Exchange): string {
  const opening = passagesOf(request?.text.slice(0, 4 * REQUEST_CHARS) ?? "")[0]?.text ?? "";
  return intentOf(parseQuery(opening)).isSmallTalk ? "" : clip(opening, REQUEST_CHARS);
}
