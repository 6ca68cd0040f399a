import { relative } from "node:path";
import { notesOnFiles } from "../../knowledge/claims/on-file.ts";
import { realPathOf } from "../../knowledge/claims/tree.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import { entryLine } from "../recall/line.ts";
import { type HookContext, Injection, promptDeadline } from "./injection.ts";

/** The gotchas and decisions that cite a file which is about to be edited. */
export async function recall(context: HookContext): Promise<Injection> {
  const { event, store, settings, checkout, project, marks } = context;
  const injection = new Injection();
  if (!checkout || !project) return injection;
  const paths = event.editing.map((path) => relative(checkout.root, realPathOf(path)));
  const notes = notesOnFiles(store, project, paths)
    .filter(({ seq }) => !marks.given.includes(seq))
    .filter(visibleIn(context))
    .slice(0, settings.edit_notes);
  const verdicts = await verdictsFor(notes, { ...context, deadline: promptDeadline(settings) });
  for (const note of notes) {
    const line = entryLine(note, verdicts.get(note.seq), 2 * settings.prompt_excerpt_chars);
    injection.add("Notes on what is being edited:", line, note.seq);
  }
  return injection;
}
