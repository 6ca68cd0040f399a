// The implementation of the collab operations. It is loaded on first use, so other commands start without it.

import { UsageError, UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { leadFor } from "../../extras/collab/default-agents.ts";
import { awaitTurn, type Delivery, isDue } from "../../extras/collab/inbox.ts";
import { type Topic, turnOf } from "../../extras/collab/machine.ts";
import type { Fields } from "../../extras/collab/payload.ts";
import { type Collaboration, idsIn, load, openIn, requireCollaboration } from "../../extras/collab/records.ts";
import { claimSeat, offerSeat, seatNamed, USER } from "../../extras/collab/seats.ts";
import { send } from "../../extras/collab/send.ts";
import { type StartRequest, start } from "../../extras/collab/start.ts";
import { meter } from "../../extras/collab/tally.ts";
import { admitText, MAX_REMARK_CHARS } from "../../extras/collab/text.ts";
import { type CollaborationView, type MessageView, messageView, viewOf } from "../../extras/collab/view.ts";
import type { Context } from "../operation.ts";
import { agentOf, collabContext, defaultWait } from "./caller.ts";

export interface Detail extends CollaborationView {
  messages: MessageView[];
}

export interface Waited extends Detail {
  agent: string;
  /** False if the wait timed out. */
  due: boolean;
  my_turn: boolean;
  /** The agent has yet to send anything, so it may not know the task. */
  newcomer: boolean;
}

export interface Moved extends CollaborationView {
  topic: Topic;
  created: boolean;
  redacted: string[];
  waited?: Waited;
}

export interface HandedOff extends Detail {
  seat: string;
  /** The token with which the successor claims the seat. */
  token?: string;
  /** The agent name that the successor must use from now on. */
  agent?: string;
  redacted: string[];
}

export interface Status {
  collaborations: CollaborationView[];
  /** How many closed collaborations the limit left out. */
  more: number;
  /** The messages, if a single collaboration was asked for. */
  messages?: MessageView[];
  /** Whether to show the messages in full rather than as previews. */
  whole?: boolean;
}

function detailOf(of: Collaboration, messages = of.messages): Detail {
  return { ...viewOf(of), messages: messages.map((message) => messageView(of, message)) };
}

export function begin(
  opening: Omit<StartRequest, "lead"> & { lead?: string },
  context: Context,
): CollaborationView & { created: boolean; redacted: string[] } {
  const caller = agentOf(undefined, context);
  const lead = opening.lead ?? (caller !== USER ? caller : leadFor(opening.reviewer));
  const { collaboration, created, redacted } = start(collabContext(context), context.workspace, { ...opening, lead });
  return { ...viewOf(collaboration), created, redacted };
}

export async function move(
  input: { id: string; topic: Topic; agent?: string; wait?: boolean } & Fields,
  context: Context,
): Promise<Moved> {
  const { topic, text, plan, verdict, head, url, base, file, direct, cause, implementer } = input;
  const { id } = requireCollaboration(context.store, input.id);
  const agent = agentOf(input.agent, context);
  if (input.wait) requireAgent(agent);
  const fields = { text, plan, verdict, head, url, base, file, direct, cause, implementer };
  const { collaboration, created, redacted } = send(collabContext(context), id, agent, topic, fields);
  const moved = { ...viewOf(collaboration), topic, created, redacted };
  if (!input.wait) return moved;
  // The message is already stored, so an error from the wait must not look like a failure to send.
  const waited = await wait({ id, agent }, context).catch((cause: unknown) => {
    throw cause instanceof UserError ? new UserError(`Sent ${topic}. ${cause.message}`, { cause }) : cause;
  });
  return { ...moved, waited };
}

export async function wait(
  input: { id?: string; agent?: string; seconds?: number; ack?: number },
  context: Context,
): Promise<Waited> {
  const agent = requireAgent(agentOf(input.agent, context));
  const { id } = input.id ? requireCollaboration(context.store, input.id) : onlyOneOf(agent, context);
  const options = { seconds: input.seconds ?? defaultWait(context), ack: input.ack, signal: context.signal };
  return waitedOf(await awaitTurn(collabContext(context), id, agent, options));
}

function waitedOf({ collaboration, role, messages }: Delivery): Waited {
  const { seats, state } = collaboration;
  const hasSpoken = collaboration.messages.some(({ sender, topic }) => sender === role && topic !== "capabilities");
  return {
    ...detailOf(collaboration, messages),
    agent: seats[role].name,
    due: isDue(collaboration, role),
    my_turn: turnOf(state).includes(role),
    newcomer: !hasSpoken,
  };
}

function requireAgent(agent: string): string {
  if (agent === USER) throw new UsageError("Only an agent has turns. Say which one with --as.");
  return agent;
}

function onlyOneOf(agent: string, { store, workspace }: Context): Collaboration {
  const project = workspace.project();
  const open = (project ? openIn(store, project.seq) : []).filter((each) => seatNamed(each, agent));
  const working = open.filter(({ state }) => turnOf(state).length > 0);
  const [only, ...others] = working.length > 0 ? working : open;
  if (!only) throw new UserError("This project has no open collaboration with that agent. The status lists them.");
  if (others.length === 0) return only;
  const choices = [only, ...others].map(({ id, branch }) => `${shortId(id)} on ${branch}`);
  throw new UserError(`Several collaborations are open: ${choices.join(", ")}. Give the id of one.`);
}

export function status(
  input: { id?: string; message?: number; full?: boolean; limit: number; all_projects?: boolean },
  { store, workspace }: Context,
): Status {
  if (input.id) {
    const { messages, ...view } = detailOf(requireCollaboration(store, input.id));
    if (input.message === undefined) return { collaborations: [view], more: 0, messages, whole: input.full };
    const message = messages[input.message - 1];
    if (message) return { collaborations: [], more: 0, messages: [message], whole: true };
    throw new UserError(`${shortId(view.id)} has no message ${input.message}; it has ${messages.length} so far.`);
  }
  if (input.message !== undefined) throw new UsageError("Give the id of the collaboration that has this message.");
  const project = input.all_projects ? null : workspace.project()?.seq;
  const ids = project === undefined ? [] : idsIn(store, project);
  const shown = ids.filter(({ isOpen }, index) => isOpen || index < input.limit);
  return { collaborations: shown.map(({ id }) => viewOf(load(store, id))), more: ids.length - shown.length };
}

export function handOff(
  input: { id?: string; agent?: string; seat?: string; text?: string; token?: string },
  context: Context,
): HandedOff {
  const { store, settings, root } = collabContext(context);
  const redacted: string[] = [];
  if (input.token) {
    const { token } = input;
    return store.write(() => {
      const { collaboration, role, handle } = claimSeat(store, token, root);
      meter(store, settings, collaboration);
      return { ...detailOf(collaboration), seat: collaboration.seats[role].name, agent: handle, redacted };
    });
  }
  if (!input.id) throw new UsageError("Give a collaboration's id to hand a seat off, or a token to take one over.");
  const agent = agentOf(input.agent, context);
  if (agent === USER && !input.seat) throw new UsageError("Say whose seat it is with --seat.");
  const checkpoint = input.text && admitText("checkpoint", input.text, MAX_REMARK_CHARS, redacted);
  const { id } = requireCollaboration(store, input.id);
  const { collaboration, role } = offerSeat(store, id, { agent, seat: input.seat, checkpoint });
  const { name, token } = collaboration.seats[role];
  return { ...detailOf(collaboration), seat: name, token: token ?? undefined, redacted };
}
