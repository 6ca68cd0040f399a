// A query resembles an old request, and needs what came of it. So the exchanges that match are read whole, and each of
// their passages is weighed by how well its surroundings match and by how much it tells.
import { type Exchange, exchangeOf, isPerson } from "../../knowledge/sessions/exchanges.ts";
import { DEFAULT_IMPORTANCE } from "../../store/entries/entry.ts";
import type { Candidate } from "./candidates.ts";
import { termFinder } from "./excerpt.ts";
import { closeness } from "./fusion.ts";
import { passagesOf } from "./outcomes/passages.ts";
import type { Weighed } from "./outcomes/weighed.ts";
import { tellsNothing, wordingPoints } from "./outcomes/wording.ts";
import type { Ranking, RankingContext } from "./ranking.ts";

/** Bounds on the work: the hits whose exchanges are read, the messages that are cut up, and the length read of each. */
const READ = { hits: 60, exchanges: 16, messages: 48, chars: 12_000 };
const KEPT_PASSAGES = 160;
/** A person's message that is longer than this is mostly pasted. */
const PASTE_CHARS = 800;
/** What a keyword score of 1 is worth in `closeness`, for a message that is not embedded. */
const CLOSENESS_OF_KEYWORDS = { least: 0.6, most: 1.4 };

/** The points for each sign. One point makes a passage about e times as likely to hold the answer. */
const POINTS = {
  // Of an exchange: the best match in its conversation, its own keywords, and how many of the others are newer.
  conversation: 1.6,
  exchange: 1.6,
  age: -1,
  // Of a message.
  meaning: 2.3,
  importance: 1.2,
  closing: 1.5,
  plan: 0.6,
  paste: -1.5,
  // In an imported chat, the replies are general advice, and the facts are in what the person said.
  asker: 1.5,
  // Of a passage.
  words: 4.5,
  depth: -0.75,
  length: 0.7,
  heading: -0.7,
  code: -2.4,
};

type Signs = Partial<Record<keyof typeof POINTS, number>>;
type Message = Pick<Weighed, "entry" | "exchange" | "points">;

/** The best passages of the exchanges that hold the best hits, best first, and the best of each closing reply. */
export function weighPassages(ranking: Ranking, context: RankingContext): Weighed[] {
  const termsIn = termFinder(context.query.terms);
  const shareOfQuery = (text: string): number =>
    termsIn(text).reduce((sum, term) => sum + (context.weights.get(term) ?? 0), 0);
  const bestFirst = weighMessages(matchingExchanges(ranking, context), ranking, context)
    .slice(0, READ.messages)
    .flatMap(({ entry, exchange, points }) =>
      passagesOf(readPart(entry.text)).map((passage, index) => {
        const signs = {
          words: shareOfQuery(passage.text),
          depth: Math.log(1 + index),
          length: Math.log(passage.text.length / 100),
          heading: Number(passage.form === "heading"),
          code: Number(passage.form === "code"),
        };
        return { text: passage.text, entry, exchange, index, points: points + sumOf(signs) + wordingPoints(passage) };
      }),
    )
    .sort((a, b) => b.points - a.points);
  const ofClosings = bestFirst.filter((each) => each.entry === each.exchange.closing && !tellsNothing(each));
  const outcomes = new Set([...Map.groupBy(ofClosings, ({ entry }) => entry).values()].map(([best]) => best));
  return bestFirst.filter((passage, place) => place < KEPT_PASSAGES || outcomes.has(passage));
}

/** A long reply comes to its point at the end. */
function readPart(text: string): string {
  return text.length > READ.chars
    ? `${text.slice(0, READ.chars / 2)}\n${text.slice(-READ.chars / 2)}`.toWellFormed()
    : text;
}

function matchingExchanges(ranking: Ranking, { store }: RankingContext): Exchange[] {
  const exchanges: Exchange[] = [];
  const read = new Set<number>();
  const messages = ranking.all().filter(({ kind }) => kind === "message");
  for (const { entry } of ranking.hits(READ.hits, messages)) {
    if (read.has(entry.seq) || exchanges.length === READ.exchanges) continue;
    const exchange = exchangeOf(store, entry);
    for (const { seq } of exchange.messages) read.add(seq);
    exchanges.push(exchange);
  }
  return exchanges;
}

/** The messages that the search covers, best first. */
function weighMessages(exchanges: Exchange[], ranking: Ranking, { scale }: RankingContext): Message[] {
  const seqs = exchanges.flatMap(({ messages }) => messages.map(({ seq }) => seq));
  const matches = new Map(ranking.peek(seqs).map((candidate) => [candidate.seq, candidate]));
  const meaningOf = ({ similarity, keyword }: Candidate): number =>
    scale && similarity !== null
      ? closeness(similarity, scale)
      : CLOSENESS_OF_KEYWORDS.least + CLOSENESS_OF_KEYWORDS.most * keyword;
  const matchOf = ({ messages }: Exchange): { words: number; whole: number } => {
    const own = messages.flatMap(({ seq }) => matches.get(seq) ?? []);
    const [first = 0, second = 0, third = 0] = own.map(({ keyword }) => keyword).sort((a, b) => b - a);
    const words = first + second / 2 + third / 4;
    return { words, whole: words + Math.max(0, ...own.map(meaningOf)) / 2 };
  };
  const timeOf = ({ messages }: Exchange): number => messages[0]?.created_at ?? 0;
  const matched = exchanges.map((exchange) => ({
    exchange,
    session: exchange.messages[0]?.session,
    ...matchOf(exchange),
  }));

  return matched
    .flatMap(({ exchange, session, words, whole }) => {
      const together = session ? matched.filter((other) => other.session === session) : [{ whole }];
      const ofExchange = {
        conversation: Math.max(...together.map((other) => other.whole)),
        exchange: words,
        age: exchanges.filter((other) => timeOf(other) > timeOf(exchange)).length / READ.exchanges,
      };
      return exchange.messages.flatMap((entry) => {
        const match = matches.get(entry.seq);
        if (!match) return [];
        const isOwn = isPerson(entry.speaker);
        const signs = {
          ...ofExchange,
          meaning: meaningOf(match),
          importance:
            (match.foreign ? Math.min(entry.importance, DEFAULT_IMPORTANCE) : entry.importance) - DEFAULT_IMPORTANCE,
          closing: Number(entry === exchange.closing),
          plan: Number(entry.speaker === "plan"),
          paste: Number(isOwn && !match.foreign && entry.text.length > PASTE_CHARS),
          asker: Number(isOwn && match.foreign && exchange.closing !== undefined),
        };
        return [{ entry, exchange, points: sumOf(signs) }];
      });
    })
    .sort((a, b) => b.points - a.points);
}

function sumOf(signs: Signs): number {
  return Object.entries(signs).reduce((sum, [sign, value]) => sum + POINTS[sign as keyof Signs] * value, 0);
}
