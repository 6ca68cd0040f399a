// The notes that a conversation's brief draws on. Hooks import this file, so it stays light.
import { type CheckoutContext, visibleIn } from "../../knowledge/shared/visibility.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { IN_FUTURE, IS_FOREIGN } from "../../store/entries/foreign.ts";
import { IS_LEARNT } from "../../store/entries/learnt.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { Explain } from "./explain.ts";
import { globalChatNotes, isGlobalChat, recallScope } from "./scope.ts";

/** A section that the user's own notes fill still shows this many foreign ones, if the budget has room. */
const LEAST_FOREIGN = 2;
/** A plain note must fit whole. A prompt brings nothing that the brief had, so the rest of a longer one would be lost. */
const WHOLE_NOTE_CHARS = 220;
const MOST_EXPLAINED = 40;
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

/** Says of the newest notes why no section would draw on them. The brief then replaces the reasons of those it weighs. */
export function explainPassedOver(context: CheckoutContext, explain: Explain): void {
  const { store, project } = context;
  const shelves = JSON.stringify(shelvesIn(store, recallScope(project, ["notes"])).map(({ seq }) => seq));
  const sql = "SELECT seq FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT ?";
  const newest = entriesBySeq(store, store.column<number>(sql, shelves, MOST_EXPLAINED)).filter(visibleIn(context));
  for (const note of newest) explain(note, whyPassedOver(store, note));
}

function whyPassedOver(store: Store, note: Entry): string {
  const { seq, kind, text, pinned } = note;
  if (pinned) return `a brief takes ${SECTIONS.pinned.most} pinned notes at most`;
  if (isGlobalChat(note)) return "it came with a chat export";
  if (kind === "decision") return `a brief takes the ${SECTIONS.decisions.most} latest decisions`;
  if (kind === "preference") return "a brief takes the strongest rules only";
  if (kind !== "note" && kind !== "gotcha") return `a brief takes no ${kind}`;
  if (kind === "gotcha" && store.value("SELECT 1 FROM cited_paths WHERE entry = ?", seq)) {
    return "a gotcha about a file is given when that file is edited";
  }
  if ([...text].length > WHOLE_NOTE_CHARS) return `a brief takes no note over ${WHOLE_NOTE_CHARS} characters`;
  return `a brief takes the ${SECTIONS.notes.most} most important and recent notes`;
}
