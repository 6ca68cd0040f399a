import { type Scope, shelvesIn } from "../catalog/shelves.ts";
import { allFacts } from "../graph/facts.ts";
import { selectedSeqs } from "../memory/filter.ts";
import { entryBySeq } from "../memory/lookup.ts";
import { projectBySeq } from "../project/projects.ts";
import type { Store } from "../store/store.ts";
import { entryFields, factFields, linkFields, privateLinks } from "./wire.ts";

/** In the order that they were stored. Code and shared notes stay behind, since their repository holds them. */
export function exportedSeqs(store: Store, scope: Scope): number[] {
  const shelves = shelvesIn(store, { ...scope, groups: ["notes", "sessions"] }).map(({ seq }) => seq);
  return selectedSeqs(store, { shelves, filter: { shared: false } }).sort((a, b) => a - b);
}

/** One line of JSON for each entry, then each link between them, then each fact, in the form that `import` reads. */
export function* exportLines(store: Store, scope: Scope): Generator<string> {
  const seqs = new Set(exportedSeqs(store, scope));
  for (const seq of seqs) {
    const entry = entryBySeq(store, seq);
    if (entry) yield JSON.stringify({ ...ownerFields(store, entry.project), ...entryFields(store, entry) });
  }
  for (const link of privateLinks(store)) {
    if (seqs.has(link.source) && seqs.has(link.target)) yield JSON.stringify(linkFields(link));
  }
  for (const fact of [...allFacts(store, scope.projects)]) {
    const support = fact.entry && seqs.has(fact.entry) ? entryBySeq(store, fact.entry) : undefined;
    yield JSON.stringify({ ...ownerFields(store, fact.project), ...factFields(fact, support?.id) });
  }
}

function ownerFields(store: Store, seq: number): object {
  const project = projectBySeq(store, seq);
  return project ? { project: project.name } : { global: true };
}
