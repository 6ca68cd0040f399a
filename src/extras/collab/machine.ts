// The collaboration's state machine, as data and pure functions. A test checks docs/internals/protocol.md against it.

export const ROLES = ["lead", "reviewer"] as const;
export type Role = (typeof ROLES)[number];
export type Sender = Role | "user";

export const MODES = ["review", "full"] as const;
export type Mode = (typeof MODES)[number];

export const TOPICS = [
  "draft",
  "canonical",
  "review",
  "final",
  "tasks",
  "implemented",
  "review_fix",
  "review_local",
  "review_final",
  "failure",
  "resume",
  "assign",
  "capabilities",
  "end",
  "abandon",
] as const;
export type Topic = (typeof TOPICS)[number];

export const VERDICTS = ["approve", "approve_with_minor_edits", "request_changes"] as const;

/** Failures of an agent's tools. The turn passes to the other agent, which may have the access that this one lacks. */
const TOOLING_CAUSES = ["commit", "push", "sandbox", "disk", "network", "dispatch", "checkpoint_drift"] as const;
export const CAUSES = ["coding", "branch_drift", ...TOOLING_CAUSES] as const;
type Cause = (typeof CAUSES)[number];
/** The failures that an agent may report while it does not have the turn. */
export const OUT_OF_TURN_CAUSES: Cause[] = ["branch_drift", "dispatch"];

const LIMITS = { planReviews: 2, failures: 3, lifetimeFailures: 5 };

/** Who has the turn in each phase. */
export const OWNERS = {
  drafts: "both",
  synthesis: "lead",
  plan_review: "reviewer",
  finalize: "lead",
  locked: "lead",
  implement: "implementer",
  review_fix: "reviewer",
  review_local: "lead",
  review_final: "lead",
  complete: "nobody",
  failed: "nobody",
  ended: "nobody",
  abandoned: "nobody",
} as const;
export type Phase = keyof typeof OWNERS;

export interface State {
  phase: Phase;
  /** The phase before this one: what failed, or what was ended. */
  previous: Phase | null;
  implementer: Role;
  /** The agent that takes the turn after the tools of the phase's owner failed. */
  standIn: Role | null;
  drafted: Role[];
  planReviews: number;
  /** Tooling failures since the start or the last resume. */
  failures: number;
  lifetimeFailures: number;
  lastCause: Cause | null;
}

/** The parts of a message that decide the next state. */
export interface Move {
  sender: Sender;
  topic: Topic;
  verdict?: (typeof VERDICTS)[number];
  cause?: Cause;
  implementer?: Role;
}

const isTooling = (cause?: Cause | null): boolean => TOOLING_CAUSES.some((each) => each === cause);

type Test = (state: State, move: Move) => boolean;

const hasTurn: Test = (state, { sender }) => turnOf(state).some((role) => role === sender);

const SENDERS = {
  turn: hasTurn,
  reporter: (state, move) =>
    hasTurn(state, move) || (move.sender !== "user" && OUT_OF_TURN_CAUSES.some((cause) => cause === move.cause)),
  agent: (_state, { sender }) => sender !== "user",
  anyone: () => true,
} satisfies Record<string, Test>;

const CONDITIONS = {
  "it is the first": ({ drafted }) => drafted.length === 0,
  "changes are requested, under the cap": ({ planReviews }, { verdict }) =>
    verdict === "request_changes" && planReviews + 1 < LIMITS.planReviews,
  "tooling failed, under the caps": ({ failures, lifetimeFailures }, { cause }) =>
    isTooling(cause) && failures + 1 < LIMITS.failures && lifetimeFailures + 1 < LIMITS.lifetimeFailures,
  "tooling failed, under the lifetime cap": ({ lastCause, lifetimeFailures }) =>
    isTooling(lastCause) && lifetimeFailures < LIMITS.lifetimeFailures,
} satisfies Record<string, Test>;

export const GROUPS = {
  planning: ["drafts", "synthesis", "plan_review", "finalize", "locked"],
  coding: ["implement", "review_fix", "review_local", "review_final"],
} satisfies Record<string, Phase[]>;

interface Transition {
  from: (Phase | keyof typeof GROUPS)[];
  topic: Topic;
  by: keyof typeof SENDERS;
  when?: keyof typeof CONDITIONS;
  to: Phase | "same" | "previous";
}

/** The first row that fits is taken. A move that fits none is refused. */
export const TRANSITIONS: Transition[] = [
  { from: ["drafts"], topic: "draft", by: "turn", when: "it is the first", to: "same" },
  { from: ["drafts"], topic: "draft", by: "turn", to: "synthesis" },
  { from: ["synthesis"], topic: "canonical", by: "turn", to: "plan_review" },
  { from: ["plan_review"], topic: "review", by: "turn", when: "changes are requested, under the cap", to: "synthesis" },
  { from: ["plan_review"], topic: "review", by: "turn", to: "finalize" },
  { from: ["finalize"], topic: "final", by: "turn", to: "locked" },
  { from: ["locked"], topic: "tasks", by: "turn", to: "implement" },
  { from: ["implement"], topic: "implemented", by: "turn", to: "review_fix" },
  { from: ["review_fix"], topic: "review_fix", by: "turn", to: "review_local" },
  { from: ["review_local"], topic: "review_local", by: "turn", to: "review_final" },
  { from: ["review_final"], topic: "review_final", by: "turn", to: "complete" },
  { from: ["coding"], topic: "failure", by: "reporter", when: "tooling failed, under the caps", to: "same" },
  { from: ["coding"], topic: "failure", by: "reporter", to: "failed" },
  { from: ["failed"], topic: "resume", by: "anyone", when: "tooling failed, under the lifetime cap", to: "previous" },
  { from: ["planning", "implement"], topic: "assign", by: "anyone", to: "same" },
  { from: ["planning", "coding"], topic: "capabilities", by: "agent", to: "same" },
  { from: ["locked", "complete", "failed"], topic: "end", by: "anyone", to: "ended" },
  { from: ["planning", "coding", "complete", "failed"], topic: "abandon", by: "anyone", to: "abandoned" },
];

export function initialState(mode: Mode, implementer: Role): State {
  return {
    phase: mode === "full" ? "drafts" : "review_fix",
    previous: null,
    implementer,
    standIn: null,
    drafted: [],
    planReviews: 0,
    failures: 0,
    lifetimeFailures: 0,
    lastCause: null,
  };
}

function otherRole(role: Role): Role {
  return role === "lead" ? "reviewer" : "lead";
}

export function turnOf({ phase, drafted, implementer, standIn }: State): Role[] {
  const owner = OWNERS[phase];
  if (owner === "nobody") return [];
  if (owner === "both") return ROLES.filter((role) => !drafted.includes(role));
  return [standIn ?? (owner === "implementer" ? implementer : owner)];
}

export function rowsIn(phase: Phase): Transition[] {
  const covers = (from: Transition["from"][number]): boolean =>
    from === "planning" || from === "coding" ? GROUPS[from].some((each) => each === phase) : from === phase;
  return TRANSITIONS.filter(({ from }) => from.some(covers));
}

/** What the agent whose turn it is should send. */
export function awaitedTopic(phase: Phase): Topic | undefined {
  return rowsIn(phase).find(({ by }) => by === "turn")?.topic;
}

export function isClosed(phase: Phase): boolean {
  return rowsIn(phase).length === 0;
}

/** The state after a move, or nothing if the move is not allowed. */
export function advance(state: State, move: Move): State | undefined {
  const row = rowsIn(state.phase).find(
    ({ topic, by, when }) =>
      topic === move.topic && SENDERS[by](state, move) && (!when || CONDITIONS[when](state, move)),
  );
  if (!row) return undefined;
  const next = { ...state, ...effectOf(state, move) };
  if (row.to === "same") return next;
  const phase = row.to === "previous" ? (state.previous ?? state.phase) : row.to;
  return { ...next, phase, previous: state.phase, standIn: null };
}

function effectOf(state: State, { sender, topic, cause = "coding", implementer }: Move): Partial<State> {
  if (topic === "draft" && sender !== "user") return { drafted: [...state.drafted, sender] };
  if (topic === "review") return { planReviews: state.planReviews + 1 };
  if (topic === "assign" && implementer) return { implementer, standIn: null };
  if (topic === "resume") return { failures: 0 };
  if (topic !== "failure") return {};
  if (!isTooling(cause)) return { lastCause: cause };
  const failures = state.failures + 1;
  const lifetimeFailures = state.lifetimeFailures + 1;
  return { lastCause: cause, failures, lifetimeFailures, standIn: turnOf(state).map(otherRole)[0] };
}

export type CollabEnding = "planned" | "completed" | "failed" | "abandoned";

/** How the collaboration ended, or null while the work goes on. */
export function endingOf({ phase, previous }: State): CollabEnding | null {
  if (phase === "ended" && previous === "locked") return "planned";
  const last = phase === "ended" ? previous : phase;
  if (last === "complete") return "completed";
  return last === "failed" || last === "abandoned" ? last : null;
}
