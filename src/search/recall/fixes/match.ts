// Finds the earlier failures that had the same error.

import { withoutProse } from "../../../agents/transcripts/command-steps.ts";
import { errorLines, TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import { FAILURE_SPEAKER, type Failure, parseFailure } from "../../../knowledge/sessions/failures/failure.ts";
import { isFruitlessLookup } from "../../../knowledge/sessions/failures/kinds.ts";
import { placesOf, signatureOf, wordsOf } from "../../../knowledge/sessions/failures/signature.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { newestWithAll, seqOfPosting } from "../../../store/indexes/keyword-index.ts";
import { shelvesIn } from "../../../store/indexes/shelves.ts";
import { termsOf } from "../../../store/indexes/terms.ts";
import type { Project } from "../../../store/projects/projects.ts";
import { isParticular } from "./words.ts";

/** How many of the latest failures are searched, and how many of those are compared line by line. */
const SEARCHED = 2000;
const COMPARED = 60;
/** Lines that share less than this of their words are different. */
const ALIKE = 0.7;
const EXACT = 0.92;
/** The rarity of a word that about one failure in ten has. */
const RARE = 3.3;
const LEAST_SCORE = 0.5;
/** What a line weighs, by how much it tells. */
const WEIGHTS = [0.2, 0.1, 0.3, 0.6, 0.8, 1];

export interface Symptom {
  /** What a command printed, or a prompt that may quote it. */
  text: string;
  /** Set if the text is this command's output. */
  command?: string;
}

export interface Match {
  entry: Entry;
  failure: Failure;
  /** From 0 to 1. */
  score: number;
  /** The lines of the earlier error that came again. */
  shared: string[];
  /** One of its most telling lines came again almost word for word. */
  isExact: boolean;
}

interface Line {
  text: string;
  words: Set<string>;
  /** The words of its paths. */
  places: Set<string>;
  telling: number;
}

type Rarity = (word: string) => number;

/** The best first. */
export function matchFailures(store: Store, project: Project, symptom: Symptom): Match[] {
  const error = errorLines(symptom.text);
  if (Math.max(...error.map(tellingOf)) < (symptom.command === undefined ? TELLS.complaint : TELLS.nothing)) return [];
  if (symptom.command !== undefined && isFruitlessLookup(symptom.command, error)) return [];
  const asked = error.map(lineOf);
  const known = errorsIn(store, project);
  const counts = new Map<string, number>();
  const holders = (word: string): number => known.reduce((sum, { text }) => sum + Number(text.includes(word)), 0);
  const rarity: Rarity = (word) =>
    !isParticular(word) ? 0.5 : 1 + Math.log((known.length + 10) / (counts.getOrInsertComputed(word, holders) + 5));

  const words = [...new Set(asked.flatMap((line) => [...line.words, ...line.places]))].filter(isParticular);
  const nearest = known
    .map(({ seq, text }) => ({
      seq,
      weight: weightOf(
        words.filter((word) => text.includes(word)),
        rarity,
      ),
    }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight || b.seq - a.seq)
    .slice(0, COMPARED);
  return entriesBySeq(
    store,
    nearest.map(({ seq }) => seq),
  )
    .map((entry) => compare(entry, asked, symptom, rarity))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score || b.entry.created_at - a.entry.created_at);
}

/** A speaker is indexed as a word, which finds the failures without reading every message. */
export function errorsIn(store: Store, project: Project): { seq: number; text: string }[] {
  const seqs = shelvesIn(store, { projects: [project.seq], groups: ["sessions"] })
    .flatMap((shelf) => newestWithAll(store, termsOf(FAILURE_SPEAKER), shelf.seq, SEARCHED))
    .map(seqOfPosting);
  const sql = "SELECT seq, lower(text) AS text FROM json_each(?) CROSS JOIN entries ON seq = value WHERE speaker = ?";
  return store.all(sql, JSON.stringify(seqs), FAILURE_SPEAKER);
}

function compare(entry: Entry, asked: Line[], { command }: Symptom, rarity: Rarity): Match {
  const failure = parseFailure(entry.text);
  const earlier = failure.error.map(lineOf);
  const alike = command === undefined ? quoting : likeness;
  const table = earlier.map((line) => asked.map((other) => alike(line, other, rarity)));
  const ofEarlier = table.map((row) => Math.max(...row));
  const ofAsked = asked.map((_, index) => Math.max(0, ...table.map((row) => row[index] ?? 0)));
  const shared = earlier.filter(
    (line, index) => ofEarlier[index] && line.telling !== TELLS.summary && [...line.words].some(isParticular),
  );
  const telling = Math.max(...shared.map((line) => line.telling));
  const isExact = earlier.some((line, index) => line.telling === telling && (ofEarlier[index] ?? 0) >= EXACT);
  const match = { entry, failure, isExact, shared: shared.map(({ text }) => text) };
  if (command === undefined) return { ...match, score: telling >= TELLS.complaint ? Math.max(...ofEarlier) : 0 };
  // Where the new output has a message of its own, sharing what surrounds it is not enough.
  const ownTelling = Math.max(...asked.map((line) => (line.telling === TELLS.summary ? TELLS.nothing : line.telling)));
  if (telling < ownTelling) return { ...match, score: 0 };
  const covered = 0.7 * coverage(asked, ofAsked) + 0.3 * coverage(earlier, ofEarlier);
  const sameCommand = overlap(new Set(wordsOf(withoutProse(command))), new Set(wordsOf(failure.command)), () => 1);
  return { ...match, score: covered * (0.8 + 0.2 * sameCommand) };
}

function lineOf(text: string): Line {
  return { text, words: new Set(signatureOf(text)), places: new Set(placesOf(text)), telling: tellingOf(text) };
}

function likeness(one: Line, other: Line, rarity: Rarity): number {
  // Paths differ freely, but an unusual folder in both is a sign of one cause.
  const folders = new Set([...one.places.intersection(other.places)].filter((word) => rarity(word) >= RARE));
  const share = overlap(one.words.union(folders), other.words.union(folders), rarity);
  return share >= ALIKE ? share : 0;
}

/** A person pastes part of an error, among words of their own. */
function quoting(error: Line, said: Line, rarity: Rarity): number {
  const common = [...error.words.intersection(said.words)];
  // Prose and source code have words such as "missing" and "error" too, so one of the two must be labelled.
  const isError = error.telling + said.telling >= TELLS.complaint + TELLS.error;
  if (!isError || common.filter(isParticular).length < 3) return 0;
  const share = weightOf(common, rarity) / Math.min(weightOf(error.words, rarity), weightOf(said.words, rarity));
  return share >= ALIKE ? share : 0;
}

function overlap(one: Set<string>, other: Set<string>, rarity: Rarity): number {
  // Weighing words is the slow part, and few pairs come close.
  if (4 * one.intersection(other).size < Math.max(one.size, other.size, 1)) return 0;
  return (2 * weightOf(one.intersection(other), rarity)) / (weightOf(one, rarity) + weightOf(other, rarity));
}

function coverage(lines: Line[], likenesses: number[]): number {
  const weights = lines.map(({ telling, words }) => (words.size > 0 ? (WEIGHTS[telling] ?? 0) : 0));
  return sum(weights.map((weight, index) => weight * (likenesses[index] ?? 0))) / sum(weights);
}

function weightOf(words: Iterable<string>, rarity: Rarity): number {
  return sum([...words].map(rarity));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
