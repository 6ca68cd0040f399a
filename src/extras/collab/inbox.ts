// Waiting for one's turn. A message is given again and again until it is acknowledged, so a crash loses none.
import { UserError } from "../../base/errors.ts";
import { type Role, turnOf } from "./machine.ts";
import { type Collaboration, hasMoved, isSealed, load, type Message, updateSeat } from "./records.ts";
import { requireHolder } from "./seats.ts";
import type { CollabContext } from "./start.ts";
import { meter } from "./tally.ts";

/** SQLite cannot wake another process, so a wait polls. Each poll is one small indexed read. */
const POLL_MS = 100;

export interface Delivery {
  collaboration: Collaboration;
  role: Role;
  messages: Message[];
}

/** True if the agent can stop waiting: it has the turn, or nobody does. */
export function isDue({ state }: Collaboration, role: Role): boolean {
  const turn = turnOf(state);
  return turn.length === 0 || turn.includes(role);
}

/**
 * Waits for the agent's turn and returns its unacknowledged messages. A timeout returns none, since the next wait would
 * repeat them. With `seconds` at 0 it returns what there is at once.
 */
export async function awaitTurn(
  context: CollabContext,
  id: string,
  agent: string,
  { seconds, ack, signal }: { seconds: number; ack?: number; signal?: AbortSignal },
): Promise<Delivery> {
  const { store } = context;
  const deadline = Date.now() + seconds * 1000;
  checkIn(context, id, agent, ack);
  for (;;) {
    const collaboration = load(store, id);
    const role = requireHolder(collaboration, agent);
    if (isDue(collaboration, role) || seconds === 0) return deliver(context, id, agent);
    while (!hasMoved(store, collaboration)) {
      if (Date.now() >= deadline) return { collaboration, role, messages: [] };
      await Bun.sleep(POLL_MS);
      // After a cancel nobody reads the reply, so no message may be marked as delivered.
      if (signal?.aborted) throw new UserError("The wait was cancelled.");
      if (store.isDetached()) throw new UserError("The store was replaced during the wait. Wait again.");
    }
  }
}

function checkIn({ store, settings, root }: CollabContext, id: string, agent: string, ack = 0): void {
  store.write(() => {
    const collaboration = load(store, id);
    const seat = collaboration.seats[requireHolder(collaboration, agent)];
    if (ack > seat.delivered) {
      throw new UserError(`Message ${ack} has not been given to ${seat.name}, so it cannot be acknowledged.`);
    }
    if (ack > seat.acknowledged) updateSeat(store, id, seat.role, { acknowledged: ack });
    if (root === seat.root) return;
    updateSeat(store, id, seat.role, { root });
    if (turnOf(collaboration.state).length > 0) meter(store, settings, load(store, id));
  });
}

function deliver({ store }: CollabContext, id: string, agent: string): Delivery {
  return store.write(() => {
    const collaboration = load(store, id);
    const role = requireHolder(collaboration, agent);
    const pending = unacknowledgedBy(collaboration, role);
    // Messages arrive in order, so those behind a sealed draft wait for it.
    const firstSealed = pending.findIndex((message) => isSealed(collaboration, message));
    const messages = firstSealed < 0 ? pending : pending.slice(0, firstSealed);
    const delivered = messages.at(-1)?.number ?? 0;
    if (delivered > collaboration.seats[role].delivered) updateSeat(store, id, role, { delivered });
    return { collaboration, role, messages };
  });
}

function unacknowledgedBy({ messages, seats }: Collaboration, role: Role): Message[] {
  return messages.filter(({ sender, number }) => sender !== role && number > seats[role].acknowledged);
}
