import { isoTime } from "../base/time.ts";
import { contentOf, type Entry } from "../memory/entry.ts";
import { type Selection, selectedSeqs } from "../memory/filter.ts";
import { entryBySeq } from "../memory/lookup.ts";
import { revisionsOf } from "../memory/revisions.ts";
import { projectBySeq } from "../project/projects.ts";
import type { Store } from "../store/store.ts";

/** One line of JSON an entry, in the order that they were stored, in the form that `import` reads. */
export function* exportLines(store: Store, selection: Selection): Generator<string> {
  for (const seq of selectedSeqs(store, selection).sort((a, b) => a - b)) {
    const entry = entryBySeq(store, seq);
    if (entry) yield JSON.stringify(lineOf(store, entry));
  }
}

function lineOf(store: Store, entry: Entry): object {
  const { id, key, author, source, session, speaker, branch, git_commit: commit } = entry;
  const project = projectBySeq(store, entry.project);
  const revisions = revisionsOf(store, entry).map((each) => ({ ...each, created_at: isoTime(each.created_at) }));
  const fields = {
    id,
    ...(project ? { project: project.name } : { global: true }),
    ...contentOf(entry),
    ...{ key, author, source, session, speaker, branch, commit },
    created_at: isoTime(entry.created_at),
    updated_at: isoTime(entry.updated_at),
    revisions: revisions.length > 0 ? revisions : null,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
