// A collaboration's metrics for `report`: its task, its phases, and counts of its review rounds.
import { shortId } from "../../base/ids.ts";
import type { Settings } from "../../base/settings.ts";
import { isMetering } from "../../knowledge/sessions/metrics/call-log.ts";
import type {
  CollaborationTally,
  TaskOutcome,
  Phase as TaskPhase,
} from "../../knowledge/sessions/metrics/report-types.ts";
import type { Selection } from "../../knowledge/sessions/metrics/selection.ts";
import { setOutcome, startSpan } from "../../knowledge/sessions/metrics/tasks.ts";
import type { Store } from "../../store/db/store.ts";
import { type CollabEnding, endingOf, GROUPS, type Phase, type Topic } from "./machine.ts";
import { type Collaboration, idsIn, latest, load } from "./records.ts";

const TASK_PHASES: Partial<Record<Phase, TaskPhase>> = {
  ...Object.fromEntries(GROUPS.planning.map((phase) => [phase, "planning"])),
  implement: "impl",
  review_fix: "rework",
  review_local: "review",
  review_final: "review",
};

/**
 * A collaboration that ends at its plan merged nothing, so it counts as abandoned and stays out of the headline figure.
 */
const TASK_OUTCOMES: Record<CollabEnding, TaskOutcome> = {
  completed: "merged",
  failed: "failed",
  planned: "abandoned",
  abandoned: "abandoned",
};

const CODE_REVIEWS: Topic[] = ["review_fix", "review_local", "review_final"];

function taskOf(id: string): string {
  return `collab-${shortId(id)}`;
}

/** Attributes further work in the collaboration's and its agents' worktrees to its task, or records how it ended. */
export function meter(store: Store, settings: Settings, { id, project, root, seats, state }: Collaboration): void {
  if (!isMetering(settings)) return;
  const task = taskOf(id);
  // Complete work is merged only once someone ends it.
  const outcome = state.phase === "complete" ? null : endingOf(state);
  setOutcome(store, project, task, outcome && TASK_OUTCOMES[outcome]);
  if (outcome) return;
  for (const each of new Set([root, seats.lead.root ?? root, seats.reviewer.root ?? root])) {
    startSpan(store, project, each, { task, phase: TASK_PHASES[state.phase] ?? null, named: 1 });
  }
}

export function tallyOf(of: Collaboration): CollaborationTally & { url: string | null } {
  const { id, mode, state, seats, messages } = of;
  const reviews = messages.filter(({ topic }) => CODE_REVIEWS.includes(topic));
  return {
    task: taskOf(id),
    mode,
    phase: state.phase,
    plan_reviews: state.planReviews,
    code_reviews: reviews.length,
    fix_commits: reviews.reduce((total, { commits = 0 }) => total + commits, 0),
    failures: messages.filter(({ topic }) => topic === "failure").length,
    handoffs: seats.lead.generation + seats.reviewer.generation,
    url: latest(of, "review_final")?.url ?? null,
  };
}

export function talliesIn(store: Store, { project, task, since }: Selection): CollaborationTally[] {
  return idsIn(store, project).flatMap(({ id }) => {
    const collaboration = task === null || task === taskOf(id) ? load(store, id) : undefined;
    if (!collaboration || collaboration.updated_at < since) return [];
    const { url: _url, ...counts } = tallyOf(collaboration);
    return counts;
  });
}
