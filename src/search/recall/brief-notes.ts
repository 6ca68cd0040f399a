// The notes that a conversation's brief draws on. Hooks import this file, so it stays light.
import type { Store } from "../../store/db/store.ts";
import { IN_FUTURE, IS_FOREIGN } from "../../store/entries/foreign.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Project } from "../../store/projects/projects.ts";
import { globalChatNotes, recallScope } from "./scope.ts";

/** A section that the user's own notes fill still shows this many foreign ones, if the budget has room. */
const LEAST_FOREIGN = 2;

const SECTIONS = {
  pinned: { where: "INDEXED BY entries_pinned WHERE pinned", order: "importance DESC, updated_at DESC", most: 20 },
  preferences: {
    where: "WHERE kind = 'preference' AND NOT pinned",
    order: "importance DESC, updated_at DESC",
    most: 8,
  },
  decisions: { where: "WHERE kind = 'decision' AND NOT pinned", order: "updated_at DESC, seq DESC", most: 5 },
};

export type BriefSection = keyof typeof SECTIONS;

/** By `seq`: the user's own entries, and then foreign ones. */
export function briefCandidates(store: Store, project: Project | undefined, section: BriefSection): number[] {
  const { where, order, most } = SECTIONS[section];
  const scope = recallScope(project, section === "pinned" ? ["notes", "sessions"] : ["notes"]);
  const shelves = JSON.stringify(shelvesIn(store, scope).map(({ seq }) => seq));
  const chatNotes = JSON.stringify(globalChatNotes(store));
  const sql = `SELECT seq FROM entries ${where} AND shelf IN (SELECT value FROM json_each(?))
                 AND seq NOT IN (SELECT value FROM json_each(?)) AND ${IS_FOREIGN} = ?
               ORDER BY ${IN_FUTURE}, ${order} LIMIT ?`;
  const own = store.column<number>(sql, shelves, chatNotes, 0, most);
  const foreign = store.column<number>(sql, shelves, chatNotes, 1, Math.max(most - own.length, LEAST_FOREIGN));
  return [...own, ...foreign];
}
