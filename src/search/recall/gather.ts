import { notesOnFiles } from "../../knowledge/claims/on-file.ts";
import { filesUnder, WorkingTree } from "../../knowledge/claims/tree.ts";
import type { CheckContext } from "../../knowledge/claims/verdict.ts";
import { importNeighbours } from "../../knowledge/code/graph.ts";
import { quotes, recentLedgers } from "../../knowledge/sessions/ledgers.ts";
import { modelClient } from "../../models/embed/worker-calls.ts";
import { type Entry, NOTE_KINDS } from "../../store/entries/entry.ts";
import { isForeign, OWN_FIRST } from "../../store/entries/foreign.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { intentOf } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { type Group, type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { type Answer, quotedEntry } from "../rank/outcomes/answers.ts";
import { notesFirst } from "./order.ts";
import { pastAnswers } from "./past-answers.ts";
import { findRelevant } from "./relevant.ts";
import { globalChatNotes, type RecallContext, recallScope } from "./scope.ts";

/** No pack considers more than this, however large its budget. */
const MOST = { notes: 60, onFiles: 30, answers: 12, answerChars: 6000, ledgers: 5, ledgersSearched: 50 };
/** The least relevance. It is lower than a prompt's, since a pack was asked for. */
const THRESHOLD = 0.35;
/** For `notesFirst`. Strictly in order, a few dozen notes would leave a pack no room for past work. */
const FADING = 0.96;

export interface Focus {
  /** What is searched for: the task and the name of its area. */
  text: string;
  /** Files or folders, relative to the project's root. */
  paths: string[];
  /** The files of the area. */
  areaPaths: string[];
}

export interface Relevant {
  entry: Entry;
  /** For a message, what is quoted of its exchange. */
  answer?: Answer;
  /** For a message, a later decision on the same subject. */
  laterDecision?: Entry;
}

export interface Gathered {
  /** Best first. */
  found: Relevant[];
  /** The terms for excerpts to show. */
  terms: string[];
  keywordsOnly?: string;
}

/** The entries that are relevant to a task, an area or some files. */
export async function gatherFocused(focus: Focus, context: RecallContext): Promise<Gathered> {
  const { store, settings, project, globalChats = false } = context;
  // Files are also looked for by name, since messages and global notes have no claims.
  const text = focus.text || focus.paths.map((path) => path.replace(/^.*\/|\.[^./]+$/g, "")).join(" ");
  const intent = { ...intentOf(parseQuery(text)), vagueness: 0 };
  const except = globalChats ? [] : globalChatNotes(store);
  const scopeOf = (groups: Group[]): Scope => ({ ...recallScope(project, groups), globalSessions: globalChats });
  const find = (groups: Group[]): ReturnType<typeof findRelevant> =>
    findRelevant(store, settings, {
      text,
      intent,
      scope: scopeOf(groups),
      except,
      depth: MOST.notes,
      threshold: THRESHOLD,
      worker: modelClient(settings, store),
    });
  const [{ entries: matching, found: ofNotes }, mixed, near] = await Promise.all([
    find(["notes"]),
    // The search of conversations takes in the notes too, to see which messages a later decision replaced.
    find(["notes", "sessions"]),
    nearFiles(focus, context),
  ]);
  const answers = pastAnswers(store, {
    found: mixed.found,
    intent,
    shelves: shelvesIn(store, scopeOf(["sessions"])),
    notes: matching,
    mayQuote: () => true,
    threshold: THRESHOLD,
  })({ answers: MOST.answers, chars: MOST.answerChars });
  const past: Relevant[] = [
    ...answers.map((answer) => ({ entry: quotedEntry(answer), answer, laterDecision: mixed.decisionAfter(answer) })),
    ...mixed.entries
      .filter(({ kind }) => kind === "diary")
      .slice(0, MOST.ledgers)
      .map(asRelevant),
  ];
  const matchingFirst = (entries: Entry[]): Entry[] => [
    ...matching.filter(({ seq }) => entries.some((entry) => entry.seq === seq)),
    ...entries,
  ];
  const work = [...near.ledgers.map(asRelevant), ...past].filter(
    ({ entry, laterDecision }, index, all) =>
      laterDecision || !all.slice(0, index).some((each) => quotes(each.entry, entry)),
  );
  const nearby = matchingFirst(near.nearby);
  const found = [
    ...matchingFirst(near.onFiles).map(asRelevant),
    ...notesFirst([...interleave(matching, nearby, 2).map(asRelevant), ...work], FADING),
    ...past.flatMap(({ laterDecision }) => (laterDecision ? [asRelevant(laterDecision)] : [])),
  ];
  return { found, terms: intent.subject, keywordsOnly: ofNotes.keywordsOnly };
}

/** Where the project stands: what is pinned, the latest work, and the notes that matter most. */
export function gatherRecap(context: CheckContext): Relevant[] {
  const { store, project } = context;
  const ledgers = project ? recentLedgers(store, project, MOST.ledgers) : [];
  const notes = keyNotes(context);
  const pinned = notes.filter((note) => note.pinned && !isForeign(store, note));
  const rest = notes.filter((note) => !pinned.includes(note));
  return [...pinned, ...ledgers.slice(0, 1), ...interleave(rest, ledgers.slice(1), 5)].map(asRelevant);
}

/** The most important notes: the user's own first, then by pin, importance, kind and date. */
export function keyNotes({ store, project }: CheckContext): Entry[] {
  const shelves = shelvesIn(store, recallScope(project, ["notes"])).map(({ seq }) => seq);
  const sql = `SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) AND (pinned OR kind != 'map')
                 AND (pinned OR ifnull(key, '') NOT LIKE 'page:%') AND seq NOT IN (SELECT value FROM json_each(?))
               ORDER BY ${OWN_FIRST}, pinned DESC, importance DESC, kind IN ('decision', 'preference', 'gotcha') DESC,
                        updated_at DESC, seq DESC LIMIT ${MOST.notes}`;
  return entriesBySeq(store, store.column(sql, JSON.stringify(shelves), JSON.stringify(globalChatNotes(store))));
}

/** The notes on the files themselves, those on their import neighbours and their area, and the work that touched them. */
async function nearFiles(
  { paths, areaPaths }: Focus,
  { store, project, checkout }: CheckContext,
): Promise<Record<"onFiles" | "nearby" | "ledgers", Entry[]>> {
  if (!project || !checkout) return { onFiles: [], nearby: [], ledgers: [] };
  const tree = new WorkingTree(checkout);
  const all = [...paths, ...areaPaths].some((path) => tree.isFolder(path)) ? await tree.files() : [];
  const withContents = (places: string[]): string[] => places.flatMap((place) => [place, ...filesUnder(all, place)]);
  const notesOn = (files: string[]): Entry[] => notesOnFiles(store, project, files, NOTE_KINDS).slice(0, MOST.onFiles);
  const files = withContents(paths);
  const area = withContents(areaPaths);
  const named = [...paths, ...areaPaths].filter((path) => /[./]\w/.test(path));
  return {
    onFiles: notesOn(files),
    nearby: notesOn([...importNeighbours(store, checkout.root, files), ...area]),
    ledgers: recentLedgers(store, project, MOST.ledgersSearched)
      .filter(({ text }) => named.some((path) => text.includes(path)))
      .slice(0, MOST.ledgers),
  };
}

export function asRelevant(entry: Entry): Relevant {
  return { entry };
}

/** Merges two lists, with one of `others` after each `every` of `main`. */
function interleave<Value>(main: Value[], others: Value[], every: number): Value[] {
  const placed = [
    ...main.map((value, index) => ({ value, place: index + 1 })),
    ...others.map((value, index) => ({ value, place: (index + 1) * every })),
  ];
  return placed.sort((a, b) => a.place - b.place).map(({ value }) => value);
}
