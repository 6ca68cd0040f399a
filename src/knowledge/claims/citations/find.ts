import { pathOf } from "./paths.ts";
import { sayingAbout } from "./saying.ts";
import { memberLike, symbolOf } from "./symbols.ts";
import { tenseAt } from "./tense.ts";
import type { Citation, PathCitation, SymbolCitation, Word } from "./types.ts";
import { versionAt } from "./versions.ts";
import { sentencesOf } from "./words.ts";

/** How many words may lie between a symbol and the path that it is tied to. */
const MOST_WORDS_APART = 16;
const PLACE_WORDS = new Set(["in", "from", "of", "inside", "within", "at", "under", "see"]);
const OWNER_FOLLOWS =
  /^(?:(?:method|function|field|property) )?(?:of|on|in)(?: the)?(?: (?:class|struct|type|interface))?$/;
const OWNER_PRECEDES = /^(?:class )?(?:['’]?s|(?:has|defines)(?: an?| the)? method)$/;
const MARKING_ORDER = ["weak", "likely", "explicit"];

interface Placed<Found> {
  index: number;
  citation: Found;
}

/**
 * What a note may be citing, in order of first mention. These are candidates: "Node.js" is offered as a weak path, and
 * only the working tree can show that it is not one. It takes time linear in the length of the text.
 */
export function findCitations(text: string): Citation[] {
  const found = new Map<string, Citation>();
  for (const citation of sentencesOf(text).flatMap(citationsIn)) {
    const key = identityOf(citation);
    const earlier = found.get(key);
    if (!earlier) found.set(key, citation);
    else {
      if (MARKING_ORDER.indexOf(citation.marking) > MARKING_ORDER.indexOf(earlier.marking))
        earlier.marking = citation.marking;
      // "We deleted a.ts. Nothing imports a.ts" must not turn into a claim that it exists.
      if (earlier.tense === "present") earlier.tense = citation.tense;
      if (
        earlier.kind === "symbol" &&
        citation.kind === "symbol" &&
        citation.saying !== "place" &&
        earlier.saying !== "behaviour"
      )
        earlier.saying = citation.saying;
    }
  }
  return [...found.values()];
}

function identityOf(citation: Citation): string {
  if (citation.kind === "path") return `path ${citation.path}`;
  if (citation.kind === "symbol") return `symbol ${citation.name} ${citation.path ?? ""} ${citation.owner ?? ""}`;
  return `version ${citation.name} ${citation.version}`;
}

function citationsIn(words: Word[]): Citation[] {
  const citations: Citation[] = [];
  const paths = new Map<number, PathCitation>();
  const symbols: Placed<SymbolCitation>[] = [];
  for (const [index, word] of words.entries()) {
    const version = versionAt(words, index);
    const path = pathOf(word);
    const symbol = path?.marking === "weak" || !path ? symbolOf(words, index) : memberLike(word);
    if (!version && !path && !symbol) continue;
    const common = { text: word.text, tense: tenseAt(words, index) };
    if (version) citations.push({ kind: "version", ...common, ...version });
    if (path) {
      const { member, ...place } = path;
      const citation: PathCitation = { kind: "path", ...common, ...place };
      citations.push(citation);
      if (place.marking !== "weak" || (word.isCode && word.text.includes("/"))) paths.set(index, citation);
      if (member)
        citations.push({
          kind: "symbol",
          ...common,
          name: member,
          path: place.path,
          marking: "explicit",
          saying: sayingAbout(words, index),
        });
    }
    if (symbol) {
      const citation: SymbolCitation = {
        kind: "symbol",
        ...common,
        ...symbol,
        saying: sayingAbout(words, index),
        ...(word.isCall && { isCall: true }),
      };
      citations.push(citation);
      symbols.push({ index, citation });
    }
  }
  for (const [position, { index, citation }] of symbols.entries()) {
    const owner = ownerOf(index, symbols[position - 1], symbols[position + 1], words);
    if (owner) citation.owner = owner.name;
    const place = placeOf(index, words, paths);
    if (place) citation.path = place.path;
  }
  return citations;
}

function ownerOf(
  index: number,
  previous: Placed<SymbolCitation> | undefined,
  next: Placed<SymbolCitation> | undefined,
  words: Word[],
): SymbolCitation | undefined {
  const isTied = (other: Placed<SymbolCitation>, link: RegExp): boolean =>
    Math.abs(other.index - index) <= MOST_WORDS_APART &&
    /^_*\p{Lu}/u.test(other.citation.name) &&
    link.test(
      words
        .slice(Math.min(index, other.index) + 1, Math.max(index, other.index))
        .map(({ lower }) => lower)
        .join(" "),
    );
  if (next && isTied(next, OWNER_FOLLOWS)) return next.citation;
  return previous && isTied(previous, OWNER_PRECEDES) ? previous.citation : undefined;
}

/**
 * The path that the sentence puts a symbol in: the next one in "`parse` in a.ts", the previous one in "a.ts exports
 * `parse`", and none in "`parse` reads a.json".
 */
function placeOf(index: number, words: Word[], paths: Map<number, PathCitation>): PathCitation | undefined {
  const distances = Array.from({ length: MOST_WORDS_APART }, (_, step) => step + 1);
  const ahead = distances.map((step) => index + step).find((at) => paths.has(at));
  const behind = distances.map((step) => index - step).find((at) => paths.has(at));
  const before = behind === undefined ? undefined : paths.get(behind);
  if (ahead === undefined) return before;
  const lead = words
    .slice(Math.max(index + 1, ahead - 3), ahead)
    .findLast(({ lower }) => !/^(?:the|file|module)$/.test(lower));
  const isPlace = PLACE_WORDS.has(lead?.lower ?? "") || (ahead <= index + 2 && words[ahead]?.opensAside);
  // In "In a.ts, `parse` calls `scan` from b.ts", the first symbol keeps the first path.
  const isTaken =
    behind !== undefined && words.slice(index + 1, ahead).some(({ isCode }) => isCode) && index - behind <= 2;
  return isPlace && !(isTaken && words[index + 1]?.lower !== "and") ? paths.get(ahead) : before;
}
