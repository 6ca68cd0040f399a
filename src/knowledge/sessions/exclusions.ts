import type { Occurrence } from "../../agents/transcripts/types.ts";
import type { Store } from "../../store/db/store.ts";

export type PauseScope = { scope: "everything"; target: "" } | { scope: "project" | "conversation"; target: string };

/** The project and conversations whose exclusions are looked up. For a subagent, list its parent too. */
export interface Subject {
  project: number | undefined;
  conversations: (string | null | undefined)[];
}

export const EVERYTHING: PauseScope = { scope: "everything", target: "" };

const APPLIES = `(scope = 'everything' OR scope = 'project' AND target = ?
                  OR scope = 'conversation' AND target IN (SELECT value FROM json_each(?)))`;

function valuesOf({ project, conversations }: Subject): string[] {
  return [String(project), JSON.stringify(conversations)];
}

/** The pauses in force for a subject, the widest first. */
export function pausesOn(store: Store, subject: Subject): PauseScope["scope"][] {
  const sql = `SELECT DISTINCT scope FROM exclusions WHERE reason = 'pause' AND until IS NULL AND ${APPLIES}
               ORDER BY scope = 'conversation', scope`;
  return store.column(sql, ...valuesOf(subject));
}

/** The paused projects by name, and `everything` if that is paused. */
export function openPauses(store: Store): string[] {
  const sql = `SELECT coalesce('the project ' || name, scope) FROM exclusions LEFT JOIN projects ON seq = target
               WHERE reason = 'pause' AND until IS NULL AND scope != 'conversation'`;
  return store.column(sql);
}

/** Starts a pause, or returns false if one already covers `since`. A past `since` also excludes turns not read yet. */
export function pause(store: Store, { scope, target }: PauseScope, since = Date.now()): boolean {
  const covered = `SELECT 1 FROM exclusions
                   WHERE scope = ? AND target = ? AND reason = 'pause' AND since <= ? AND until IS NULL`;
  if (store.value(covered, scope, target, since)) return false;
  store.run("INSERT OR REPLACE INTO exclusions VALUES (?, ?, 'pause', ?, NULL)", scope, target, since);
  return true;
}

/** Ends a pause. Returns false if there was none. */
export function resume(store: Store, { scope, target }: PauseScope): boolean {
  const sql = "UPDATE exclusions SET until = ? WHERE scope = ? AND target = ? AND reason = 'pause' AND until IS NULL";
  return store.run(sql, Date.now(), scope, target).changes > 0;
}

/** Excludes a stretch in which a conversation's hooks were off. Without an end, it lasts until they are on again. */
export function noteHooksOff(store: Store, conversation: string, since: number, until: number | null): void {
  noteHooksOn(store, conversation, since);
  store.run("INSERT OR REPLACE INTO exclusions VALUES ('conversation', ?, 'off', ?, ?)", conversation, since, until);
}

export function noteHooksOn(store: Store, conversation: string, at: number): void {
  const sql = `UPDATE exclusions SET until = ?
               WHERE scope = 'conversation' AND target = ? AND reason = 'off' AND until IS NULL`;
  store.run(sql, at, conversation);
}

export function excludePrompt(store: Store, promptId: string): void {
  store.run("INSERT OR IGNORE INTO excluded_prompts VALUES (?)", promptId);
}

/** Whether the user forgot the conversation, which pauses it from its beginning. */
export function isConversationForgotten(store: Store, conversation: string): boolean {
  const sql = `SELECT 1 FROM exclusions
               WHERE scope = 'conversation' AND target = ? AND reason = 'pause' AND since = 0 AND until IS NULL`;
  return store.value(sql, conversation) !== undefined;
}

/** Returns a test for whether a time lies in a pause. A forgotten conversation, paused since time 0, does not count. */
export function pauseTest(store: Store, subject: Subject): (at: number) => boolean {
  const sql = `SELECT since, until FROM exclusions WHERE reason = 'pause' AND ${APPLIES} ORDER BY since`;
  const spans = store.rows<[since: number, until: number | null]>(sql, ...valuesOf(subject));
  return (at) => Boolean(spans.find(([since, until]) => at >= since && at <= (until ?? Infinity))?.[0]);
}

/** A test of whether something in the subject's transcript must stay out of the store. */
export function exclusionTest(
  store: Store,
  subject: Subject,
  undatedUntil = 0,
): (what: Pick<Occurrence, "at" | "promptId">) => boolean {
  const spans = store.all<{ since: number; until: number | null }>(
    `SELECT since, until FROM exclusions WHERE ${APPLIES}`,
    ...valuesOf(subject),
  );
  const prompts = new Map<string, boolean>();
  // `ID+N` is a prompt that hooks cannot tell from the prompt `ID`.
  const isExcluded = (id: string): boolean =>
    store.value("SELECT 1 FROM excluded_prompts WHERE id = ?", id.replace(/\+\d+$/, "")) === 1;
  return ({ at, promptId }) =>
    spans.some(({ since, until }) => Math.max(at, undatedUntil) >= since && at <= (until ?? Infinity)) ||
    (promptId !== undefined && prompts.getOrInsertComputed(promptId, isExcluded));
}
