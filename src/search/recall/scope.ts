// What may be given to an agent unasked. A conversation that belongs to no project can be about anything, such as
// someone's health, so it is given only to those who search for it.

import type { VerdictContext } from "../../knowledge/claims/verdicts.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { type Group, type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { GLOBAL, type Project } from "../../store/projects/projects.ts";
import type { LiveSession } from "./prompt.ts";

/** How the source of a claude.ai export's memories and documents begins. They are notes, but made of its chats. */
const CHAT_NOTE_SOURCE = "claude.ai:";

export interface RecallContext extends VerdictContext {
  /** True for a question put to the whole memory, which covers the global chats as a search does. */
  globalChats?: boolean;
}

export function projectsOf(project: Project | undefined): number[] {
  return project ? [GLOBAL, project.seq] : [GLOBAL];
}

/** The project's entries and the global notes. `globalChatNotes` lists the notes that must still be left out. */
export function recallScope(project: Project | undefined, groups: Group[]): Scope {
  return { projects: projectsOf(project), groups, globalSessions: false };
}

export function isGlobalChat({ project, kind, source }: Entry): boolean {
  return project === GLOBAL && (groupOf(kind) === "sessions" || source?.startsWith(CHAT_NOTE_SOURCE) === true);
}

/** The global notes that came with a chat export, by `seq`. */
export function globalChatNotes(store: Store): number[] {
  const sql = "SELECT seq FROM entries WHERE shelf = ? AND source GLOB ?";
  return shelvesIn(store, { projects: [GLOBAL], groups: ["notes"] }).flatMap(({ seq }) =>
    store.column<number>(sql, seq, `${CHAT_NOTE_SOURCE}*`),
  );
}

/** A conversation's own ledger, and its messages since the last compaction, which the agent still has. */
export function stillInContext(store: Store, live: LiveSession | undefined): number[] {
  const sql = "SELECT seq FROM entries WHERE session = ? AND (created_at >= ? OR kind = 'diary')";
  return live ? store.column(sql, live.id, live.since) : [];
}
