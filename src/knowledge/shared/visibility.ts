import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import { findSharedFileChanges } from "./file-changes.ts";
import { absentNotes, checkAbsences, unchecked } from "./own-notes.ts";

export interface CheckoutContext {
  store: Store;
  project: Project | undefined;
  checkout: Checkout | undefined;
}

/**
 * The copies of shared notes to hide in this worktree: those whose file is missing or has changed. The user's own notes
 * from another branch stay visible. A hook or a sandbox cannot refresh a changed file's copy, so it shows none.
 */
export function hiddenSharedNotes({ store, project, checkout }: CheckoutContext): number[] {
  if (!project || !checkout) return [];
  const sql = `SELECT seq, EXISTS (SELECT 1 FROM shared_files INDEXED BY shared_files_by_entry
                                   WHERE entry = seq AND root = ?) AS here
               FROM entries INDEXED BY entries_shared WHERE project = ? AND shared IS NOT NULL`;
  const copies = store.all<{ seq: number; here: number }>(sql, checkout.root, project.seq);
  if (copies.length === 0) return [];
  const { outdated, changed } = findSharedFileChanges(store, checkout.root);
  const edited = new Set(changed.map(({ path }) => path));
  const vanished = outdated.flatMap(({ entry, path }) => (entry && !edited.has(path) ? entry : []));
  const hidden = new Set([
    ...copies.flatMap(({ seq, here }) => (here ? [] : seq)),
    ...outdated.flatMap(({ entry }) => entry ?? []),
  ]);
  const absent = hidden.size > 0 ? absentNotes(store, project.seq, checkout.root, vanished) : [];
  const asked = unchecked(absent, checkout);
  const checked = [...absent.filter((note) => !asked.includes(note)), ...checkAbsences(store, checkout, asked)];
  for (const { copy, is_deleted } of checked) if (copy && !is_deleted) hidden.delete(copy);
  return [...hidden];
}

/** A test that keeps all but the hidden shared notes. It looks at the files only once it meets a shared note. */
export function visibleIn(context: CheckoutContext): (entry: Pick<Entry, "seq" | "shared">) => boolean {
  let hidden: Set<number> | undefined;
  return ({ seq, shared }) => {
    if (!shared) return true;
    hidden ??= new Set(hiddenSharedNotes(context));
    return !hidden.has(seq);
  };
}
