// A collaboration as all interfaces show it. Every message leaves through here, so a sealed draft stays hidden.
import { isoTime } from "../../base/time.ts";
import type { CollaborationTally } from "../../knowledge/sessions/metrics/report-types.ts";
import { expectedNext } from "./expected.ts";
import { type CollabEnding, endingOf, type Mode, type Phase, ROLES, type Role, type Topic, turnOf } from "./machine.ts";
import { planText } from "./payload.ts";
import { type Collaboration, isSealed, latest, type Message, type Payload } from "./records.ts";
import { nameOf } from "./seats.ts";
import { tallyOf } from "./tally.ts";
import { formatTasks, parseCapabilities } from "./text.ts";

export interface MessageView extends Omit<Payload, "implementer"> {
  number: number;
  from: string;
  topic: Topic;
  at: string;
  implementer?: string;
  sealed?: true;
  /** True once every recipient has acknowledged the message. */
  acknowledged: boolean;
}

export interface AgentView {
  name: string;
  role: Role;
  handoffs: number;
  /** A token was issued, and nobody has claimed it. */
  on_offer: boolean;
  checkpoint: string | null;
  capabilities: { name: string; description: string | null }[];
}

export interface CollaborationView {
  id: string;
  task: string;
  mode: Mode;
  phase: Phase;
  previous_phase: Phase | null;
  outcome: CollabEnding | null;
  /** The names of the agents that have the turn. */
  turn: string[];
  next: string;
  agents: AgentView[];
  implementer: string;
  branch: string;
  worktree: string;
  base: string | null;
  head: string | null;
  /** The hash of the locked plan, and the id of its note. */
  plan: { id: string; note: string } | null;
  tally: CollaborationTally;
  url: string | null;
  created_at: string;
  updated_at: string;
}

export function viewOf(of: Collaboration): CollaborationView {
  const { id, task, mode, state, seats, branch, root, base, head } = of;
  const locked = latest(of, "final")?.plan;
  const { url, ...tally } = tallyOf(of);
  const agents = ROLES.map((role): AgentView => {
    const { name, generation, token, checkpoint } = seats[role];
    const capabilities = parseCapabilities(latest(of, "capabilities", role)?.text ?? "");
    return { name, role, handoffs: generation, on_offer: token !== null, checkpoint, capabilities };
  });
  return {
    id,
    task,
    mode,
    phase: state.phase,
    previous_phase: state.previous,
    outcome: endingOf(state),
    turn: turnOf(state).map((role) => seats[role].name),
    next: expectedNext(of),
    agents,
    implementer: seats[state.implementer].name,
    branch,
    worktree: root,
    base,
    head,
    plan: locked ? { id: locked, note: of.plan_note } : null,
    tally,
    url,
    created_at: isoTime(of.created_at),
    updated_at: isoTime(of.updated_at),
  };
}

export function messageView(of: Collaboration, message: Message): MessageView {
  const { number, sender, topic, at, implementer, ...payload } = message;
  const acknowledged = ROLES.every((role) => role === sender || of.seats[role].acknowledged >= number);
  const envelope = { number, from: nameOf(of, sender), topic, at: isoTime(at), acknowledged };
  if (isSealed(of, message)) return { ...envelope, sealed: true };
  const byId = topic === "canonical" || topic === "final" ? planText(of, payload.plan) : undefined;
  const text = payload.tasks ? formatTasks(payload.tasks) : (payload.text ?? byId);
  return { ...envelope, ...payload, text, implementer: implementer && nameOf(of, implementer) };
}
