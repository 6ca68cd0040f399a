import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { quoted } from "../../base/text.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import { isClosed, type Mode, type Move, type Role, type Sender, type State, type Topic } from "./machine.ts";

export interface Seat {
  role: Role;
  name: string;
  generation: number;
  key: string | null;
  token: string | null;
  checkpoint: string | null;
  delivered: number;
  acknowledged: number;
  root: string | null;
}

export interface Task {
  id: number;
  title: string;
  criteria: string[];
}

export interface Payload extends Pick<Move, "verdict" | "cause" | "implementer"> {
  text?: string;
  /** The SHA-256 of the plan that the message holds, or is about. */
  plan?: string;
  tasks?: Task[];
  file?: string;
  direct?: boolean;
  base?: string;
  head?: string;
  /** How many commits were added since the previously recorded head. */
  commits?: number;
  url?: string;
}

export interface Message extends Payload {
  number: number;
  sender: Sender;
  topic: Topic;
  at: number;
}

interface Row {
  id: string;
  project: number;
  plan_note: string;
  mode: Mode;
  root: string;
  branch: string;
  base: string | null;
  head: string | null;
  state: string;
  created_at: number;
  updated_at: number;
  task: string;
}

/** A collaboration with its seats and all its messages. The protocol bounds their number, so it is loaded whole. */
export interface Collaboration extends Omit<Row, "state"> {
  state: State;
  seats: Record<Role, Seat>;
  messages: Message[];
}

export function load(store: Store, id: string): Collaboration {
  // All reads share one transaction, or a message sent between two of them would show in only one.
  return store.db.transaction(() => {
    const row = store.get<Row>("SELECT * FROM collaborations WHERE id = ?", id);
    if (!row) throw new UserError(`The collaboration ${shortId(id)} was purged.`);
    const [lead, reviewer] = store.all<Seat>(
      `SELECT role, name, generation, key, token, checkpoint, delivered, acknowledged, root
       FROM collab_seats WHERE collaboration = ? ORDER BY role`,
      id,
    ) as [Seat, Seat];
    const messages = store
      .all<Message & { payload: string }>(
        "SELECT number, sender, topic, at, payload FROM collab_messages WHERE collaboration = ? ORDER BY number",
        id,
      )
      .map(({ payload, ...message }): Message => ({ ...message, ...JSON.parse(payload) }));
    return { ...row, state: JSON.parse(row.state), seats: { lead, reviewer }, messages };
  })();
}

/** Finds a collaboration in any project by its id or an unambiguous prefix. */
export function requireCollaboration(store: Store, given: string): Collaboration {
  const row = rowByPrefix(store, "SELECT id FROM collaborations", given);
  if (row) return load(store, row.id);
  throw new UserError(`No collaboration has the id ${quoted(given)}. The status, without an id, lists them.`);
}

/** A project's collaborations, open ones first and then by recency. A null `project` means every project. */
export function idsIn(store: Store, project: number | null): { id: string; isOpen: boolean }[] {
  const sql = `SELECT id, json_extract(state, '$.phase') FROM collaborations
               WHERE ?1 IS NULL OR project = ?1 ORDER BY updated_at DESC`;
  return store
    .rows<[string, State["phase"]]>(sql, project)
    .map(([id, phase]) => ({ id, isOpen: !isClosed(phase) }))
    .sort((a, b) => Number(b.isOpen) - Number(a.isOpen));
}

export function openIn(store: Store, project: number): Collaboration[] {
  return idsIn(store, project).flatMap(({ id, isOpen }) => (isOpen ? load(store, id) : []));
}

/** Rises with every message and every change of holder, so that one small read tells whether to look again. */
function progressOf(store: Store, id: string): number | undefined {
  return store.value(
    `SELECT sum(generation) + (SELECT count(*) FROM collab_messages WHERE collaboration = ?1)
     FROM collab_seats WHERE collaboration = ?1`,
    id,
  );
}

export function hasMoved(store: Store, { id, seats, messages }: Collaboration): boolean {
  return progressOf(store, id) !== seats.lead.generation + seats.reviewer.generation + messages.length;
}

export function insertCollaboration(store: Store, row: Omit<Row, "state">, state: State, names: string[]): void {
  const { id, project, plan_note, mode, root, branch, base, head, created_at, updated_at, task } = row;
  store.run(
    "INSERT INTO collaborations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    id,
    project,
    plan_note,
    mode,
    root,
    branch,
    base,
    head,
    JSON.stringify(state),
    created_at,
    updated_at,
    task,
  );
  const sql = "INSERT INTO collab_seats (collaboration, role, name) VALUES (?1, 'lead', ?2), (?1, 'reviewer', ?3)";
  store.run(sql, id, ...names);
}

export function appendMessage(
  store: Store,
  { id, messages }: Collaboration,
  { sender, topic, ...payload }: Omit<Message, "number" | "at">,
  state: State,
): void {
  const at = Date.now();
  store.run(
    "INSERT INTO collab_messages VALUES (?, ?, ?, ?, ?, ?)",
    id,
    messages.length + 1,
    sender,
    topic,
    at,
    JSON.stringify(payload),
  );
  store.run(
    "UPDATE collaborations SET state = ?, updated_at = ?, base = coalesce(?, base), head = coalesce(?, head) WHERE id = ?",
    JSON.stringify(state),
    at,
    payload.base ?? null,
    payload.head ?? null,
    id,
  );
}

export function updateSeat(store: Store, id: string, role: Role, change: Partial<Omit<Seat, "role" | "name">>): void {
  const columns = Object.keys(change).map((column) => `${column} = ?`);
  const sql = `UPDATE collab_seats SET ${columns.join(", ")} WHERE collaboration = ? AND role = ?`;
  store.run(sql, ...Object.values(change), id, role);
}

export function latest({ messages }: Collaboration, topic: Topic, sender?: Sender): Message | undefined {
  return messages.findLast((message) => message.topic === topic && (!sender || message.sender === sender));
}

/** Nobody reads a draft until both are in: not the user either, since an agent can run the user's commands. */
export function isSealed({ state }: Collaboration, { topic }: Message): boolean {
  return topic === "draft" && state.phase === "drafts";
}
