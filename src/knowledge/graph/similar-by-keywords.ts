import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { seqOfPosting } from "../../store/indexes/keyword-index.ts";
import { termsOf } from "../../store/indexes/terms.ts";
import { alternativesTo } from "./alternatives.ts";
import { type Candidate, canConflict } from "./find-conflicts.ts";
import { slotsOf } from "./slots.ts";
import { type Statement, statementOf } from "./statement.ts";

const MAX_CANDIDATES = 4;
const OPENING_TERMS = 3;

/** A few notes on the same shelf that may say the same. It runs on every save, so it usually makes one index query. */
export function similarByKeywords(store: Store, entry: Entry): Candidate[] {
  if (!canConflict(entry)) return [];
  const phrase = (...terms: string[]): string =>
    `"${terms.map((term) => `${term.replaceAll('"', '""')}@${entry.shelf}`).join(" ")}"`;
  const newest = (query: string): number[] =>
    store
      .column<number>(
        "SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY rowid DESC LIMIT ?",
        query,
        MAX_CANDIDATES + 1,
      )
      .map(seqOfPosting)
      .filter((seq) => seq !== entry.seq);

  const groups = searchGroups(statementOf(entry.text));
  if (groups.length === 0) return [];
  const seqs = newest(groups.map((terms) => `(${terms.map((term) => phrase(term)).join(" ")})`).join(" OR "));
  // If many notes match, add those that contain this note's opening words as a phrase, which are the likeliest.
  if (seqs.length >= MAX_CANDIDATES) seqs.push(...newest(phrase(...termsOf(entry.text).slice(0, OPENING_TERMS))));
  return entriesBySeq(store, [...new Set(seqs)]).map((other) => ({ entry: other, closeness: 0 }));
}

/** Groups of terms to search for. An older note on the same subject is likely to have all the terms of one group. */
function searchGroups(statement: Statement): string[][] {
  const { words } = statement.lead ?? statement;
  const isValue = (term: string): boolean => alternativesTo(term).length > 0;
  const terms = [...new Set(words.filter(({ isAmount }) => !isAmount).map(({ term }) => term))];
  const subject = terms.filter((term) => !isValue(term));
  // Longer words are rarer.
  const rarest = subject.slice(2).sort((a, b) => b.length - a.length);
  // "We use pnpm" shares no distinctive word with "We use npm", so search for the alternatives too.
  const choices =
    subject.length < 2
      ? terms
          .filter(isValue)
          .slice(0, 2)
          .flatMap((term) => [term, ...alternativesTo(term)])
      : [];
  return [
    choices.length > 0 ? [] : subject.slice(0, 2),
    rarest.length >= 2 ? rarest.slice(0, 3) : [],
    ...[...statement.abandoned].slice(0, 2).map((term) => [term]),
    ...slotsOf(statement.lead ?? statement).map(({ frame }) => [...frame]),
    ...choices.map((choice) => [choice, ...subject]),
  ].filter((group) => group.length > 0);
}
