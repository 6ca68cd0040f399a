// Finds an error that no recorded command gave, but that someone pasted, read in a log or wrote a note about.

import { errorLines, TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import { isAboutTheCode } from "../../../knowledge/sessions/failures/kinds.ts";
import { signatureOf } from "../../../knowledge/sessions/failures/signature.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { newestWithAll, seqOfPosting } from "../../../store/indexes/keyword-index.ts";
import { type Scope, shelvesIn } from "../../../store/indexes/shelves.ts";
import { termsOf } from "../../../store/indexes/terms.ts";
import { isParticular } from "./words.ts";

const MOST_MESSAGES = 3;
const MOST_HOLDERS = 12;
/** How many of a message's first words must be quoted, and how many of those must be particular. */
const PHRASE = { words: 10, particular: 4 };
const READ_CHARS = 20_000;
/** What a tool puts before the message itself. */
const LABEL = /^.{0,80}?(?:error|exception|fatal|panic)[:\]] /i;

export interface Quote {
  entry: Entry;
  /** The line of the error that it quotes. */
  line: string;
}

/** The latest first. */
export function quotesOf(store: Store, scope: Scope, output: string): Quote[] {
  const messages = errorLines(output).filter((line) => tellingOf(line) >= TELLS.complaint && !isAboutTheCode(line));
  const shelves = messages.length > 0 ? shelvesIn(store, scope) : [];
  const quotes = messages.slice(0, MOST_MESSAGES).flatMap((line) => {
    const words = signatureOf(line.replace(LABEL, "")).slice(0, PHRASE.words);
    const particular = [...new Set(words.filter(isParticular))];
    if (particular.length < PHRASE.particular) return [];
    const terms = termsOf(particular.join(" "));
    const seqs = shelves.flatMap(({ seq }) => newestWithAll(store, terms, seq, MOST_HOLDERS)).map(seqOfPosting);
    return entriesBySeq(store, seqs)
      .filter(({ text }) => holds(text, words.join(" ")))
      .map((entry) => ({ entry, line }));
  });
  return quotes.sort((a, b) => b.entry.created_at - a.entry.created_at);
}

function holds(text: string, phrase: string): boolean {
  const lines = text.slice(0, READ_CHARS).split("\n");
  return lines.some((line) => signatureOf(line.slice(0, 1000)).join(" ").includes(phrase));
}
