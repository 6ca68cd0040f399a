import { allFacts } from "../../knowledge/graph/facts.ts";
import type { Store } from "../../store/db/store.ts";
import { selectedSeqs } from "../../store/entries/filter.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { aliasesOf } from "../../store/projects/aliases.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { FORMAT_VERSION } from "./fields.ts";
import { entryFields, factFields, linkFields, privateLinks } from "./wire.ts";

/** The entries to export, in stored order. Code and shared notes are left out, since their repository holds them. */
export function exportedSeqs(store: Store, scope: Scope): number[] {
  const shelves = shelvesIn(store, { ...scope, groups: ["notes", "sessions"] }).map(({ seq }) => seq);
  return selectedSeqs(store, { shelves, filter: { shared: false } }).sort((a, b) => a - b);
}

/** One line of JSON for each entry, then each link between them, then each fact, in the form that `import` reads. */
export function* exportLines(store: Store, scope: Scope): Generator<string> {
  const seqs = new Set(exportedSeqs(store, scope));
  const ownerFields = ownerNamer(store);
  const line = (...parts: object[]): string => JSON.stringify(Object.assign({ moorline: FORMAT_VERSION }, ...parts));
  for (const seq of seqs) {
    const entry = entryBySeq(store, seq);
    if (entry) yield line(ownerFields(entry.project), entryFields(store, entry));
  }
  for (const link of privateLinks(store)) {
    if (seqs.has(link.source) && seqs.has(link.target)) yield line(linkFields(link));
  }
  for (const fact of [...allFacts(store, scope.projects)]) {
    const support = fact.entry && seqs.has(fact.entry) ? entryBySeq(store, fact.entry) : undefined;
    yield line(ownerFields(fact.project), factFields(fact, support?.id));
  }
}

/**
 * Gives each line's project fields. A project's first line also has its aliases, since its repository may be in a
 * folder of another name on the importing machine.
 */
function ownerNamer(store: Store): (project: number) => object {
  const introduced = new Set<number>();
  return (seq) => {
    const project = projectBySeq(store, seq);
    if (!project) return { global: true };
    const aliases = introduced.has(seq) ? [] : aliasesOf(store, seq);
    introduced.add(seq);
    return { project: project.name, aliases: aliases.length > 0 ? aliases : undefined };
  };
}
