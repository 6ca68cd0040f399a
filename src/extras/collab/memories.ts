// A collaboration leaves two notes: one that says what it was and how it went, and its locked plan.
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { writeAnchor } from "../../knowledge/claims/anchors.ts";
import type { Store } from "../../store/db/store.ts";
import { editEntry } from "../../store/entries/edit.ts";
import type { Draft, Entry } from "../../store/entries/entry.ts";
import { hasEntry, requireEntry } from "../../store/entries/lookup.ts";
import { appendRevision } from "../../store/entries/revisions.ts";
import { insertEntries } from "../../store/entries/rows.ts";
import { endingOf } from "./machine.ts";
import { planText } from "./payload.ts";
import { type Collaboration, latest } from "./records.ts";
import { tallyOf } from "./tally.ts";

const TITLE_CHARS = 200;

/** Writes or updates the collaboration's notes. Must run in the transaction of its start or change of phase. */
export function recordInMemory(store: Store, of: Collaboration, author: string): void {
  const { id, plan_note, project, branch, head, state } = of;
  const origin = { project, branch, git_commit: head, author, tags: ["collab"], source: `collab:${shortId(id)}` };
  const outcome = endingOf(state);
  if (state.phase === "locked") {
    const text = `Plan for: ${clip(oneLine(of.task), TITLE_CHARS)}\n\n${planText(of, latest(of, "final")?.plan)}`;
    create(store, { ...origin, id: plan_note, kind: "decision", text });
  }
  if (!hasEntry(store, id)) create(store, { ...origin, id, kind: "note", text: summaryOf(of) });
  else if ((outcome || state.previous === "failed") && requireEntry(store, id).state === "active") {
    const change = { text: summaryOf(of) };
    writeEmptyAnchor(store, editEntry(store, requireEntry(store, id), { change, action: "revise", author }).entry);
  }
  // A plan that was given up must not be recalled as a standing decision.
  const wasGivenUp = outcome === "abandoned" || (outcome === "failed" && state.phase === "ended");
  if (wasGivenUp && hasEntry(store, plan_note)) {
    editEntry(store, requireEntry(store, plan_note), { change: { state: "archived" }, action: "archive", author });
  }
}

function create(store: Store, draft: Draft): void {
  for (const entry of insertEntries(store, [draft])) {
    appendRevision(store, entry, "create", entry.author);
    writeEmptyAnchor(store, entry);
  }
}

/** Gives the note an anchor with no claims, so that carrying out a plan does not mark the plan as stale. */
function writeEmptyAnchor(store: Store, entry: Entry): void {
  writeAnchor(store, entry, { branch: entry.branch, commit: entry.git_commit, anchored_at: Date.now(), claims: [] });
}

function summaryOf(of: Collaboration): string {
  const { seats, state, branch, base, head } = of;
  const outcome = endingOf(state);
  const { plan_reviews, fix_commits, url } = tallyOf(of);
  const failure = latest(of, "failure");
  const reason = latest(of, "abandon")?.text;
  const roles = `${seats.lead.name} leading and ${seats.reviewer.name} reviewing`;
  const details = [
    latest(of, "final") && `The plan is note ${shortId(of.plan_note)}, after ${count(plan_reviews, "review")}.`,
    base && head && base !== head && `Commits ${shortId(base)}..${shortId(head)}, ${fix_commits} of them from review.`,
    url && `Pull request: ${url}`,
    failure && (outcome === "failed" || state.previous === "failed") && `Failure (${failure.cause}): ${failure.text}`,
    reason && `Reason: ${reason}`,
  ];
  return [
    `${of.mode === "review" ? "Review" : "Collaboration"} ${outcome ?? "under way"} on ${branch}, ${roles}: ${of.task}`,
    ...(outcome ? details.filter(Boolean) : []),
  ].join("\n");
}
