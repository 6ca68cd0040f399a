// Who is speaking, and how a seat passes to a successor. Names keep honest agents apart; they are no authentication.
import { agentOfAuthor } from "../../agents/caller.ts";
import { UserError } from "../../base/errors.ts";
import { randomId, shortId } from "../../base/ids.ts";
import { quoted } from "../../base/text.ts";
import type { Store } from "../../store/db/store.ts";
import { isClosed, ROLES, type Role, type Sender } from "./machine.ts";
import { type Collaboration, load, updateSeat } from "./records.ts";

export const USER = "user";

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;

/** An agent's MCP client may call itself by another name than the registry's. */
function normalised(given: string): string {
  const name = given.trim().normalize("NFC").toLowerCase();
  return agentOfAuthor(name)?.name ?? name;
}

export function agentName(given: string): string {
  const name = normalised(given);
  if (NAME.test(name) && name !== USER) return name;
  throw new UserError(
    `${quoted(given)} cannot name an agent. ` + `Use up to 64 letters, digits, dots and dashes, other than "${USER}".`,
  );
}

export function nameOf({ seats }: Collaboration, sender: Sender): string {
  return sender === USER ? USER : seats[sender].name;
}

/** The role of the seat with this agent name. Unlike `requireHolder`, it ignores the hand-off key. */
export function seatNamed({ seats }: Collaboration, handle: string): Role | undefined {
  return ROLES.find((role) => seats[role].name === normalised(handle).split("@")[0]);
}

export function requireSeat(of: Collaboration, handle: string): Role {
  const role = seatNamed(of, handle);
  if (role) return role;
  const { lead, reviewer } = of.seats;
  throw new UserError(
    `${quoted(handle)} is not an agent of ${shortId(of.id)}. ` +
      `Name ${lead.name}, who leads, or ${reviewer.name}, who reviews.`,
  );
}

/** A handle is an agent's name, and after a hand-off also the key that only the successor was given. */
export function requireHolder(of: Collaboration, handle: string): Role {
  const { role, name, key } = of.seats[requireSeat(of, handle)];
  if (normalised(handle) === (key ? `${name}@${key}` : name)) return role;
  throw new UserError(
    key
      ? `${name}'s seat in ${shortId(of.id)} has passed to a successor, so stop working on it. ` +
          "If you are the successor, give the whole agent name that your claim returned."
      : `${name}'s seat was never handed off. Give just that name.`,
  );
}

export function senderOf(of: Collaboration, handle: string): Sender {
  return normalised(handle) === USER ? USER : requireHolder(of, handle);
}

/**
 * Issues the token that hands a seat to a successor. An agent that has died cannot ask for it, so the other agent or
 * the user may. Asking again returns the same token.
 */
export function offerSeat(
  store: Store,
  id: string,
  { agent, seat, checkpoint }: { agent: string; seat?: string; checkpoint?: string },
): { collaboration: Collaboration; role: Role } {
  return store.write(() => {
    const before = requireOpen(load(store, id));
    const sender = senderOf(before, agent);
    const role = sender === USER || seat ? requireSeat(before, seat ?? agent) : sender;
    updateSeat(store, id, role, { token: before.seats[role].token ?? randomId(), ...(checkpoint && { checkpoint }) });
    return { collaboration: load(store, id), role };
  });
}

export function claimSeat(
  store: Store,
  token: string,
  root: string,
): { collaboration: Collaboration; role: Role; handle: string } {
  return store.write(() => {
    const sql = "SELECT collaboration, role FROM collab_seats WHERE token = ?";
    const [[id, role] = []] = store.rows<[string, Role]>(sql, token.trim().toLowerCase());
    if (!id || !role) throw new UserError("That token is unknown or was already used. Ask for a new hand-off.");
    const { name, generation, acknowledged } = requireOpen(load(store, id)).seats[role];
    const key = shortId(randomId());
    // Messages that the predecessor received but did not acknowledge are delivered again to the successor.
    updateSeat(store, id, role, { token: null, key, generation: generation + 1, delivered: acknowledged, root });
    return { collaboration: load(store, id), role, handle: `${name}@${key}` };
  });
}

function requireOpen(collaboration: Collaboration): Collaboration {
  const { id, state } = collaboration;
  if (!isClosed(state.phase)) return collaboration;
  throw new UserError(`${shortId(id)} is ${state.phase}, so there is nothing to take over.`);
}
