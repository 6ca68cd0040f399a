import { clip } from "../../base/text.ts";
import type { Site } from "../../knowledge/claims/commands/approvals.ts";
import { keepRun } from "../../knowledge/claims/commands/runs.ts";
import { type Ran, type Runner, runIfApproved } from "../../knowledge/claims/commands/shell.ts";
import {
  dropUnusedTreeStates,
  keepTreeState,
  readTreeState,
  withNewFiles,
} from "../../knowledge/claims/commands/tree-state.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { readHead } from "../../store/projects/checkout.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { Context } from "../operation.ts";

export interface FactRun extends Ran {
  id: string;
  text: string;
  command: string;
  global: boolean;
  outcome: "passed" | "failed" | "unapproved";
}

function siteOf({ workspace }: Context): Site | undefined {
  const project = workspace.project();
  const checkout = workspace.checkout();
  return project && checkout && { project, checkout };
}

/** Runs the approved commands of global notes and of this project's, each command once, and keeps the results. */
export async function runFacts(notes: Entry[], context: Context & Runner): Promise<FactRun[]> {
  const runs: FactRun[] = [];
  for (const [project, own] of Map.groupBy(notes, (note) => note.project)) {
    const site = project === GLOBAL ? undefined : siteOf(context);
    if (site || project === GLOBAL) runs.push(...(await runAt(site, own, context)));
  }
  return runs;
}

async function runAt(site: Site | undefined, notes: Entry[], context: Context): Promise<FactRun[]> {
  const { store, progress } = context;
  const checkout = site?.checkout;
  const [before, git_commit] = checkout ? [await readTreeState(checkout), readHead(checkout).commit] : [null, null];
  const commands = [...new Set(notes.flatMap(({ verify }) => verify ?? []))];
  const results = new Map<string | null, Ran | undefined>();
  for (const [index, command] of commands.entries()) {
    progress(`Command ${index + 1} of ${commands.length}: ${clip(command, 60)}`);
    results.set(command, await runIfApproved(command, site, context));
  }
  const state = before && checkout && (await withNewFiles(before, checkout));
  return store.write(() => {
    const stamp = { ran_at: Date.now(), git_commit, tree_state: state ? keepTreeState(store, state) : null };
    const runs = notes.map((note): FactRun => {
      const ran = results.get(note.verify);
      if (ran) keepRun(store, note, checkout?.root, { ...ran, ...stamp });
      return {
        id: note.id,
        text: note.text,
        command: note.verify ?? "",
        global: !site,
        failure: null,
        output: "",
        ...ran,
        outcome: ran ? (ran.failure ? "failed" : "passed") : "unapproved",
      };
    });
    dropUnusedTreeStates(store);
    return runs;
  });
}
