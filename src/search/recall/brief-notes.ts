// The notes that a conversation's brief draws on. Hooks import this file, so it stays light.
import type { Store } from "../../store/db/store.ts";
import { IN_FUTURE, IS_FOREIGN } from "../../store/entries/foreign.ts";
import { IS_LEARNT } from "../../store/entries/learnt.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Project } from "../../store/projects/projects.ts";
import { globalChatNotes, recallScope } from "./scope.ts";

/** A section that the user's own notes fill still shows this many foreign ones, if the budget has room. */
const LEAST_FOREIGN = 2;
/** A plain note must fit whole. A prompt brings nothing that the brief had, so the rest of a longer one would be lost. */
const WHOLE_NOTE_CHARS = 220;
const STRONGEST = "importance DESC, updated_at DESC";

const SECTIONS = {
  pinned: { where: "INDEXED BY entries_pinned WHERE pinned", order: STRONGEST, most: 20 },
  rules: {
    where: "INDEXED BY entries_preferred WHERE kind = 'preference' AND NOT pinned",
    order: `NOT ${IS_LEARNT}, ${STRONGEST}`,
    most: 200,
  },
  decisions: { where: "WHERE kind = 'decision' AND NOT pinned", order: "updated_at DESC, seq DESC", most: 5 },
  notes: {
    // A gotcha about a file is kept for the moment when that file is edited.
    where: `WHERE (kind = 'note' OR kind = 'gotcha' AND NOT EXISTS (SELECT 1 FROM cited_paths WHERE entry = seq))
            AND NOT pinned AND length(text) <= ${WHOLE_NOTE_CHARS}`,
    order: `kind = 'gotcha' DESC, ${STRONGEST}`,
    most: 12,
  },
};

export type BriefSection = keyof typeof SECTIONS;

/** By `seq`: the user's own entries, and then learnt and foreign ones. */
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
