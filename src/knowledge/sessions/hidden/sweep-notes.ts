// Takes hidden values out of the notes and facts that were saved before the values were known.

import type { Store } from "../../../store/db/store.ts";
import { type EntryRow, fromRow } from "../../../store/entries/entry.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import { addFact, factById } from "../../graph/facts.ts";
import { archivedRows } from "../archive.ts";
import { conversationById } from "../conversations.ts";
import { withoutHidden } from "./hide.ts";
import { sweepEntry } from "./sweep.ts";
import { ACTIVE_MINUTES, type HiddenValues } from "./values.ts";

/** A margin for comparing times, since a note and its transcript row are stamped at different moments of one call. */
const SLACK_MS = 5000;
const SAVING_COMMAND = /moorline[\\"']* +(?:remember|revise|fact)/;

/**
 * Redacts the notes and facts that conversation `id` saved. A note does not name its conversation, so it is matched by
 * the time of its first revision that holds a value. Must run in a transaction.
 */
export function sweepNotes(store: Store, id: string, hidden: HiddenValues): void {
  const { project = GLOBAL, first_at, last_at = 0, seen_at = 0 } = conversationById(store, id) ?? {};
  if (!first_at || hidden.size === 0) return;
  const until = Math.max(last_at, seen_at) + SLACK_MS;

  // A conversation can be resumed after weeks, and what was saved meanwhile is not its own.
  const nearby = "SELECT 1 FROM entries WHERE session = ? AND kind = 'message' AND abs(created_at - ?) <= ? LIMIT 1";
  const wasActive = (at: number): boolean =>
    at >= first_at && at <= until && store.value(nearby, id, at, ACTIVE_MINUTES * 60_000) === 1;
  // What a person wrote in their own terminal may share a word with a private span by chance.
  const valuesFor = (author: string | null): HiddenValues =>
    author === "dashboard" || (author === "cli" && !savesFromShell(store, id)) ? hidden.secrets() : hidden;

  const notes = `SELECT * FROM entries INDEXED BY entries_by_shelf WHERE updated_at >= ?2 AND created_at <= ?3
                 AND shared IS NULL AND shelf IN (
                   SELECT seq FROM shelves WHERE project IN (?1, ${GLOBAL}) AND grouping = 'notes'
                 )
                 UNION ALL SELECT * FROM entries INDEXED BY entries_in_diary
                 WHERE kind = 'diary' AND project IN (?1, ${GLOBAL}) AND updated_at >= ?2 AND session IS NULL`;
  for (const note of store.all<EntryRow>(notes, project, first_at, until).map(fromRow)) {
    const revisions = revisionsOf(store, note);
    const first = revisions.find(({ content }) => !Bun.deepEquals(withoutHidden(content, hidden), content));
    if (first && first.action !== "import" && wasActive(first.created_at)) {
      sweepEntry(store, note, valuesFor(first.author));
    }
  }

  const facts = `SELECT id FROM facts WHERE project IN (?, ${GLOBAL}) AND created_at BETWEEN ? AND ?`;
  for (const fact of store.column<string>(facts, project, first_at, until).map((each) => factById(store, each))) {
    if (!fact || [fact.subject, fact.object].every((text) => hidden.hide(text) === text)) continue;
    const values = valuesFor(fact.author);
    const subject = values.hide(fact.subject);
    const object = values.hide(fact.object);
    const isChanged = subject !== fact.subject || object !== fact.object;
    if (isChanged && wasActive(fact.created_at)) {
      addFact(store, { ...fact, subject, object, updated_at: fact.updated_at + 1 });
    }
  }
}

function savesFromShell(store: Store, conversation: string): boolean {
  return archivedRows(store, conversation).some(({ json }) => SAVING_COMMAND.test(json));
}
