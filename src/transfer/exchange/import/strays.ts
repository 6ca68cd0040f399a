// An import that finds no folder for a record files it under the source's name for its project, where nothing recalls
// it. A later import may find the folder.
import { basename } from "node:path";
import type { Store } from "../../../store/db/store.ts";
import { hasEntry } from "../../../store/entries/lookup.ts";
import { isOnlyNamed } from "../../../store/projects/identify.ts";
import {
  allProjects,
  ensureNamedProject,
  looseName,
  markSplit,
  type Project,
} from "../../../store/projects/projects.ts";
import { mergeProjects, moveRecords } from "../../projects/move.ts";
import type { Owner } from "../import-record.ts";
import type { Changes } from "./journal.ts";
import type { Owners } from "./owners.ts";
import type { Incoming } from "./prepare.ts";
import { duplicateIn } from "./store-entries.ts";

export interface StrayEntry {
  id: string;
  from: Project;
  into: number;
}

/** Moves only the source's own entries, since the user or another tool may use a project of the same name. */
export class Strays {
  readonly #folderless: Map<string, Project[]>;
  readonly #left = new Map<Project, number>();

  constructor(
    private readonly store: Store,
    private readonly owners: Owners,
  ) {
    const folderless = owners.followsSource ? allProjects(store).filter(({ seq }) => isOnlyNamed(store, seq)) : [];
    this.#folderless = Map.groupBy(folderless, ({ name }) => looseName(name));
  }

  /** The move for a stored entry, if it is under the source's name for `owner` and now belongs elsewhere. */
  find(id: string, owner: Owner): StrayEntry[] {
    const named = this.#namedFor(owner);
    const project = named.length > 0 && this.store.value<number>("SELECT project FROM entries WHERE id = ?", id);
    const from = named.find(({ seq }) => seq === project);
    const into = from && this.owners.of(owner).seq;
    return from && into && into !== from.seq ? [{ id, from, into }] : [];
  }

  /** The same for a new entry's duplicate, which an import of the source's file as JSON Lines may have left. */
  findDuplicate(entry: Incoming, owner: Owner): StrayEntry[] {
    const { store } = this;
    const [copy] = this.#namedFor(owner).flatMap(({ seq }) => duplicateIn(store, seq, entry) ?? []);
    return copy && !hasEntry(store, entry.draft.id) ? this.find(copy.id, owner) : [];
  }

  /** Must run in a transaction. */
  move(entries: StrayEntry[]): Changes["moved"] {
    for (const [into, arriving] of Map.groupBy(entries, ({ into }) => into)) {
      const records = arriving.map(({ id, from }) => ({ id, project: from.seq }));
      moveEntries(this.store, records, into);
    }
    for (const { from, into } of entries) this.#left.set(from, into);
    return entries.map(({ id, from }) => [id, from.name]);
  }

  /** Removes the projects that the moves have emptied. */
  finish(): void {
    const { store } = this;
    const sql =
      "SELECT 1 FROM shelves WHERE project = ?1 AND entries > 0 UNION ALL SELECT 1 FROM facts WHERE project = ?1";
    for (const [from, seq] of this.#left) {
      store.write(() => {
        if (isOnlyNamed(store, from.seq) && !store.value(sql, from.seq)) mergeProjects(store, from, { seq });
      });
    }
  }

  #namedFor({ global, calledAtSource, project, folder = "" }: Owner): Project[] {
    return global ? [] : (this.#folderless.get(looseName(calledAtSource ?? project ?? basename(folder))) ?? []);
  }
}

/** Undoes moves, and gives the number of entries that went back. Must run in a transaction. */
export function moveBack(store: Store, moved: Changes["moved"]): number {
  const sql = "SELECT entries.id, project FROM json_each(?) CROSS JOIN entries ON entries.id = value";
  let total = 0;
  for (const [name, theirs] of Map.groupBy(moved, ([, name]) => name)) {
    const records = store.all<{ id: string; project: number }>(sql, JSON.stringify(theirs.map(([id]) => id)));
    if (records.length > 0) moveEntries(store, records, ensureNamedProject(store, name).seq);
    total += records.length;
  }
  return total;
}

function moveEntries(store: Store, records: { id: string; project: number }[], into: number): void {
  moveRecords(store, records, into);
  // Without the mark, synced machines would keep the entries where they were.
  markSplit(store, into);
}
