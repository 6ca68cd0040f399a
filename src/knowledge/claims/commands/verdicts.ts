import { DAY_MS, localDay } from "../../../base/time.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import type { WorkingTree } from "../tree.ts";
import { type CheckContext, overallVerdict, type Verdict } from "../verdict.ts";
import { isProofNote } from "./proof-notes.ts";
import { lastRun } from "./runs.ts";
import { changeSince } from "./tree-state.ts";

// Verdicts from the recorded runs of commands and proofs. Nothing here runs a command.

/** Combines the verdict on a note's claims with the verdict on its command or proof run. The worse one wins. */
export async function withEvidence(
  cited: Verdict,
  entry: Entry,
  tree: WorkingTree | undefined,
  context: CheckContext,
): Promise<Verdict> {
  const evidence = await judgeEvidence(entry, tree, context);
  if (!evidence) return cited;
  if (!cited.reason || cited.status === "fresh") return evidence;
  if (evidence.status === "fresh") return cited;
  return { ...cited, ...overallVerdict([evidence, cited]) };
}

/** The verdict on a note's command or proof run. Nothing if it has neither, or its project's files are not here. */
export async function judgeEvidence(
  entry: Entry,
  tree: WorkingTree | undefined,
  context: CheckContext,
): Promise<Verdict | undefined> {
  if (!tree && entry.project !== GLOBAL) return undefined;
  if (tree && isProofNote(entry)) return judgeProofNote(entry, tree, context);
  return entry.verify ? judgeCommand(entry, tree, context) : undefined;
}

async function judgeCommand(entry: Entry, tree: WorkingTree | undefined, context: CheckContext): Promise<Verdict> {
  const run = lastRun(context.store, entry, tree?.checkout.root);
  if (!run) return { status: "unchecked", reason: "its command has not been run here" };
  const day = localDay(run.ran_at);
  if (run.failure) return { status: "contradicted", reason: `its command ${run.failure} on ${day}` };
  const reason = `its command passed on ${day}`;
  // A global note has no files to compare, so its command's pass counts for a day.
  if (!tree || !run.tree_state) return { status: Date.now() - run.ran_at < DAY_MS ? "fresh" : "unchecked", reason };
  // A hook has no time to look at every file.
  if (context.deadline !== undefined) return { status: "unchecked", reason };
  const change = await changeSince(context.store, run.tree_state, tree);
  return change ? { status: "unchecked", reason: `${reason}, but ${change} since` } : { status: "fresh", reason };
}

async function judgeProofNote({ seq, hash }: Entry, tree: WorkingTree, context: CheckContext): Promise<Verdict> {
  const sql = "SELECT tree_state FROM proof_runs WHERE entry = ? AND hash = ? ORDER BY ran_at DESC LIMIT 1";
  const state = context.store.value<string>(sql, seq, hash);
  if (!state) return { status: "unchecked", reason: "no run on this machine stands behind these words" };
  return judgeProofRun(state, tree, context);
}

export async function judgeProofRun(
  state: string,
  tree: WorkingTree,
  { store, deadline }: CheckContext,
): Promise<Verdict> {
  if (deadline !== undefined) return { status: "unchecked", reason: "files may have changed since the run" };
  const change = await changeSince(store, state, tree);
  return { status: change ? "stale" : "fresh", reason: `${change ?? "no file changed"} since the run` };
}
