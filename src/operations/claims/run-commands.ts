import { clip } from "../../base/text.ts";
import type { CommandSite } from "../../knowledge/claims/commands/approvals.ts";
import { saveRun } from "../../knowledge/claims/commands/runs.ts";
import { type CommandResult, type Runner, runIfApproved } from "../../knowledge/claims/commands/shell.ts";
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

export interface NoteRun extends CommandResult {
  id: string;
  text: string;
  command: string;
  global: boolean;
  outcome: "passed" | "failed" | "unapproved";
}

function siteOf({ workspace }: Context): CommandSite | undefined {
  const project = workspace.project();
  const checkout = workspace.checkout();
  return project && checkout && { project, checkout };
}

/** Runs the approved commands of global notes and of this project's notes, each once, and stores the results. */
export async function runNoteCommands(notes: Entry[], context: Context & Runner): Promise<NoteRun[]> {
  const runs: NoteRun[] = [];
  for (const [project, own] of Map.groupBy(notes, (note) => note.project)) {
    const site = project === GLOBAL ? undefined : siteOf(context);
    if (site || project === GLOBAL) runs.push(...(await runAt(site, own, context)));
  }
  return runs;
}

async function runAt(site: CommandSite | undefined, notes: Entry[], context: Context): Promise<NoteRun[]> {
  const { store, progress } = context;
  const checkout = site?.checkout;
  const before = checkout && (await readTreeState(checkout));
  const git_commit = checkout ? readHead(checkout).commit : null;
  const commands = [...new Set(notes.flatMap(({ verify }) => verify ?? []))];
  const results = new Map<string | null, CommandResult | undefined>();
  for (const [index, command] of commands.entries()) {
    progress(`Command ${index + 1} of ${commands.length}: ${clip(command, 60)}`);
    results.set(command, await runIfApproved(command, site, context));
  }
  const state = before && checkout && (await withNewFiles(before, checkout));
  return store.write(() => {
    const stamp = { ran_at: Date.now(), git_commit, tree_state: state ? keepTreeState(store, state) : null };
    const runs = notes.map((note): NoteRun => {
      const ran = results.get(note.verify);
      if (ran) saveRun(store, note, checkout?.root, { ...ran, ...stamp });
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
