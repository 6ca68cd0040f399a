import { randomId } from "../../base/ids.ts";
import { copyAnchor } from "../../knowledge/claims/notes.ts";
import { addFact, factById } from "../../knowledge/graph/facts.ts";
import type { Store } from "../../store/db/store.ts";
import { editEntry, RESTORE } from "../../store/entries/edit.ts";
import { contentOf, type Entry } from "../../store/entries/entry.ts";
import { entriesBySeq, requireEntry } from "../../store/entries/lookup.ts";
import { saveNote } from "../../store/entries/save.ts";
import { wordingsOf } from "../../store/entries/wordings.ts";
import { addAliases, aliasesOf, isRemote, retireAliases, withoutAliases } from "../../store/projects/aliases.ts";
import { nameOfPlace } from "../../store/projects/identify.ts";
import { lookAtPlaces, type Place, remotesOf } from "../../store/projects/places.ts";
import { createProject, markSplit, type Project } from "../../store/projects/projects.ts";
import { recordWrittenIn, setWritingPlace } from "../../store/projects/written-in.ts";
import { divide, type WrittenTwice } from "./divide.ts";
import { moveRecords, moveToProject } from "./move.ts";

export interface Split {
  project: Project;
  moved: number;
  /** The ids of the notes and facts that may belong to the new project, but stayed in the old one. */
  undecided: string[];
}

/** Makes a project of some of a project's places, with what was written in them. Must run in a transaction. */
export function splitOff(store: Store, from: number, placeSeqs: number[]): Split {
  const places = lookAtPlaces(store, from);
  const leaving = places.filter(({ row }) => placeSeqs.includes(row.seq));
  const staying = places.filter((place) => !leaving.includes(place));
  const named = leaving.find(({ exists }) => exists) ?? leaving[0];
  const project = createProject(store, nameOfPlace(named?.path ?? ""));
  const into = project.seq;

  setWritingPlace(store, undefined);
  const { entries, twice, undecided, ...part } = divide(store, from, places, leaving);
  moveToProject(store, entries, { from, into, part: { ...part, places: placeSeqs } });
  for (const each of twice) copyForOtherSide(store, each, each.leaves ? staying : leaving, each.leaves ? from : into);
  restoreReplacedAcross(store, from, into);

  addAliases(store, into, [...remotesOf(leaving), ...aliasesOf(store, from).filter((alias) => !isRemote(alias))]);
  retireAliases(store, from, withoutAliases(remotesOf(leaving), remotesOf(staying)));
  store.run("UPDATE places SET kin = ? WHERE project = ?", named?.row.seq ?? null, into);
  markSplit(store, into);
  return { project, moved: entries.length, undecided };
}

/** Moves single entries and facts, which the user has named, into a place's project. Must run in a transaction. */
export function takeOver(store: Store, { row }: Place, named: { id: string; project: number }[]): void {
  moveRecords(store, named, row.project);
  for (const from of new Set(named.map(({ project }) => project))) restoreReplacedAcross(store, from, row.project);
  for (const { id } of named) {
    store.run("DELETE FROM written_in WHERE id = ?", id);
    recordWrittenIn(store, { id, project: row.project }, "made", row.path);
  }
  markSplit(store, row.project);
}

/** For a record that both sides wrote: the second side gets a copy, and the side that made it gets its wording back. */
function copyForOtherSide(store: Store, twice: WrittenTwice, others: Place[], project: number): void {
  const { id, makersWording, othersWording } = twice;
  const fact = factById(store, id);
  const copy = fact
    ? addFact(store, { ...fact, id: randomId(), project, entry: null }).fact
    : copyNote(store, requireEntry(store, id), project, makersWording, othersWording);
  const theirs = "id = ? AND place IN (SELECT value FROM json_each(?))";
  const values = [id, JSON.stringify(others.map(({ row }) => row.seq))];
  if (copy) store.run(`UPDATE OR REPLACE written_in SET id = ?, is_first = 1 WHERE ${theirs}`, copy.id, ...values);
}

function copyNote(store: Store, entry: Entry, project: number, own: number | null, other: number | null): Entry {
  const wordings = wordingsOf(store, entry);
  const theirs = wordings.findLast(({ hash }) => hash === other) ?? entry;
  const { key, author, source, created_at } = entry;
  const note = { ...contentOf(entry), text: theirs.text, project, key, author, source, created_at };
  const { entry: copy } = saveNote(store, note);
  copyAnchor(store, { seq: entry.seq, hash: theirs.hash }, copy);
  const makers = wordings.findLast(({ hash }) => (own === null ? hash !== other : hash === own));
  if (makers)
    editEntry(store, entry, { change: { text: makers.text, state: entry.state }, action: "split", author: null });
  return copy;
}

/** Restores notes that were superseded by a note which is now in the other project. */
function restoreReplacedAcross(store: Store, one: number, other: number): void {
  const sql = `SELECT older.seq FROM entries AS older JOIN entries AS newer ON newer.id = older.superseded_by
               WHERE older.superseded_by NOT NULL AND older.state = 'superseded' AND newer.shared IS NULL
                 AND (older.project, newer.project) IN (VALUES (?1, ?2), (?2, ?1))`;
  for (const entry of entriesBySeq(store, store.column(sql, one, other))) {
    editEntry(store, entry, { ...RESTORE, author: null });
  }
}
