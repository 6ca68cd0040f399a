import { DAY_MS, localDay } from "../../../base/time.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import type { WorkingTree } from "../tree.ts";
import { type CheckContext, overall, type Verdict } from "../verdict.ts";
import { isProofNote } from "./proof-notes.ts";
import { lastRun } from "./runs.ts";
import { changeSince } from "./tree-state.ts";

// Reads only: nothing here runs a command.

/** Joins the verdict on what a note cites with the one on what was run for it. The worse stands. */
export async function withEvidence(
  cited: Verdict,
  entry: Entry,
  tree: WorkingTree | undefined,
  context: CheckContext,
): Promise<Verdict> {
  const evidence = await evidenceOn(entry, tree, context);
  if (!evidence) return cited;
  if (!cited.reason || cited.status === "fresh") return evidence;
  if (evidence.status === "fresh") return cited;
  return { ...cited, ...overall([evidence, cited]) };
}

/** Nothing for a note whose project's files are not here. */
export async function evidenceOn(
  entry: Entry,
  tree: WorkingTree | undefined,
  context: CheckContext,
): Promise<Verdict | undefined> {
  if (!tree && entry.project !== GLOBAL) return undefined;
  if (tree && isProofNote(entry)) return onProofNote(entry, tree, context);
  return entry.verify ? onCommand(entry, tree, context) : undefined;
}

async function onCommand(entry: Entry, tree: WorkingTree | undefined, context: CheckContext): Promise<Verdict> {
  const run = lastRun(context.store, entry, tree?.checkout.root);
  if (!run) return { status: "unchecked", reason: "its command has not been run here" };
  const day = localDay(run.ran_at);
  if (run.failure) return { status: "contradicted", reason: `its command ${run.failure} on ${day}` };
  const reason = `its command passed on ${day}`;
  // A global note has no files whose change would tell that a pass is out of date.
  if (!tree || !run.tree_state) return { status: Date.now() - run.ran_at < DAY_MS ? "fresh" : "unchecked", reason };
  // A hook has no time to look at every file.
  if (context.deadline !== undefined) return { status: "unchecked", reason };
  const change = await changeSince(context.store, run.tree_state, tree);
  return change ? { status: "unchecked", reason: `${reason}, but ${change} since` } : { status: "fresh", reason };
}

async function onProofNote({ seq, hash }: Entry, tree: WorkingTree, context: CheckContext): Promise<Verdict> {
  const sql = "SELECT tree_state FROM proof_runs WHERE entry = ? AND hash = ? ORDER BY ran_at DESC LIMIT 1";
  const state = context.store.value<string>(sql, seq, hash);
  if (!state) return { status: "unchecked", reason: "no run on this machine stands behind these words" };
  return onProofRun(state, tree, context);
}

export async function onProofRun(
  state: string,
  tree: WorkingTree,
  { store, deadline }: CheckContext,
): Promise<Verdict> {
  if (deadline !== undefined) return { status: "unchecked", reason: "files may have changed since the run" };
  const change = await changeSince(store, state, tree);
  return { status: change ? "stale" : "fresh", reason: `${change ?? "no file changed"} since the run` };
}
