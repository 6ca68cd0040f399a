import { UserError } from "../../base/errors.ts";
import { anchorNow } from "../../knowledge/claims/anchoring/anchor-note.ts";
import { type Anchor, anchorOf, givenFiles, writeAnchor } from "../../knowledge/claims/anchors.ts";
import { type CheckContext, hasFailed } from "../../knowledge/claims/verdict.ts";
import { checkoutOf, verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { pruneLinks } from "../../knowledge/graph/upkeep.ts";
import type { Store } from "../../store/db/store.ts";
import { ARCHIVE, editEntry } from "../../store/entries/edit.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { revisionOf, revisionsOf } from "../../store/entries/revisions.ts";
import { saveNote } from "../../store/entries/save.ts";
import { supersede } from "../../store/entries/supersede.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { noteShelves } from "./propose.ts";
import { lastRun, type Run, updateRun } from "./runs.ts";
import type { Step, Touched, Unresolved } from "./step.ts";
import { protectionReason, wasDismissed } from "./vet.ts";

export interface Applied {
  steps: number;
  links: number;
  skipped: Unresolved[];
}

/** Applies a plan in one transaction. A step is skipped if one of its notes, or their code, has changed since. */
export async function applyRun(run: Run, project: number, author: string, context: CheckContext): Promise<Applied> {
  const { store } = context;
  const { steps = [] } = run.plan ?? {};
  const anchors = new Map<Step, Anchor[] | undefined>();
  for (const step of steps) anchors.set(step, await anchorsFor(step, checkoutOf(project, context), context));
  return store.write(() => {
    const latest = lastRun(store, project);
    if (latest?.at !== run.at || !latest.plan)
      throw new UserError("That plan is outdated. Run `moorline consolidate` again.");
    // Links are pruned first, so that those of the notes retired below are still there after an undo.
    const links = pruneLinks(store, noteShelves(store, project, true), 0, true);
    const applied: Touched[][] = [];
    const skipped: Unresolved[] = [];
    for (const step of steps) {
      const notes = notesOf(store, step);
      const own = anchors.get(step);
      if (notes && own) applied.push(applyStep(store, step, notes, own, author));
      else skipped.push({ ids: step.notes.map(({ id }) => id), reason: "one changed after the plan was made" });
    }
    updateRun(store, { ...run, open: [...run.open, ...skipped], applied });
    return { steps: applied.length, links, skipped };
  });
}

function entryAt(store: Store, id: string, revision: number): Entry | undefined {
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", id);
  return row && revisionOf(store, fromRow(row)) === revision ? fromRow(row) : undefined;
}

/** The step's notes, or undefined if any was changed, protected or dismissed after the plan was made. */
function notesOf(store: Store, step: Step): [Entry, ...Entry[]] | undefined {
  const notes = step.notes.flatMap(({ id, revision }) => entryAt(store, id, revision) ?? []);
  const isFree = notes.every((note) => !protectionReason(store, note)) && !wasDismissed(store, notes);
  return isFree && notes.length === step.notes.length ? (notes as [Entry, ...Entry[]]) : undefined;
}

async function anchorsFor(
  step: Step,
  checkout: Checkout | undefined,
  context: CheckContext,
): Promise<Anchor[] | undefined> {
  const notes = step.texts.length > 0 ? (notesOf(context.store, step) ?? []) : [];
  if ((await verdictsFor(notes, context)).values().some(hasFailed)) return undefined;
  const files = [...new Set(notes.flatMap((note) => givenFiles(anchorOf(context.store, note))))];
  return Promise.all(step.texts.map(async (text) => (await anchorNow({ text, files }, checkout)).anchor));
}

function applyStep(store: Store, step: Step, notes: [Entry, ...Entry[]], anchors: Anchor[], author: string): Touched[] {
  const [first, ...others] = notes;
  const [text, ...parts] = step.texts;
  const tags = [...new Set(notes.flatMap((note) => note.tags))];
  const importance = Math.max(...notes.map((note) => note.importance));
  const { entry: kept } = editEntry(store, first, {
    change: { text, tags, importance },
    action: "consolidate",
    author,
  });
  const { project, kind, topic, source } = kept;
  const saved = parts.map((part) =>
    saveNote(store, { project, kind, topic, source, tags, importance, author, text: part }),
  );
  const made = saved.flatMap(({ entry, outcome }) => (outcome === "created" ? entry : []));
  for (const [index, entry] of [kept, ...saved.map((each) => each.entry)].entries()) {
    const anchor = anchors[index];
    if (anchor && (entry === kept || made.includes(entry))) writeAnchor(store, entry, anchor);
  }
  for (const other of others) supersede(store, other, kept, author);
  return [...notes, ...made].map((note, index) => ({
    id: note.id,
    before: step.notes[index]?.revision ?? 0,
    after: revisionOf(store, note),
  }));
}

/** Undoes a run by adding revisions. A step is skipped if one of its notes was edited since, to keep that edit. */
export function undoRun(store: Store, run: Run, author: string): Omit<Applied, "links"> {
  return store.write(() => {
    const skipped: Unresolved[] = [];
    for (const touched of run.applied ?? []) {
      const notes = touched.flatMap(({ id, after }) => entryAt(store, id, after) ?? []);
      if (notes.length < touched.length) {
        skipped.push({ ids: touched.map(({ id }) => id), reason: "one has been changed since" });
        continue;
      }
      for (const [index, note] of notes.entries()) {
        const { before, after } = touched[index] as Touched;
        const earlier = revisionsOf(store, note).find(({ number }) => number === before)?.content;
        if (before !== after) editEntry(store, note, { change: earlier ?? ARCHIVE.change, action: "undo", author });
      }
    }
    updateRun(store, { ...run, applied: null });
    return { steps: (run.applied?.length ?? 0) - skipped.length, skipped };
  });
}
