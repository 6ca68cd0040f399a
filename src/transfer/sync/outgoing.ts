import { allFacts } from "../../knowledge/graph/facts.ts";
import type { Store } from "../../store/db/store.ts";
import { contentOf } from "../../store/entries/entry.ts";
import { IS_LEARNT } from "../../store/entries/learnt.ts";
import { entriesBySeq, entryBySeq } from "../../store/entries/lookup.ts";
import { appendRevision, revisionsOf } from "../../store/entries/revisions.ts";
import { allProjects } from "../../store/projects/projects.ts";
import { entryFields, factFields, linkFields, privateLinks } from "../exchange/wire.ts";
import { EVERY_PROJECT, FORMAT, fileText, linkPath, ownedPath, type RemoteFile } from "./layout.ts";
import { projectText, type RemoteProject } from "./projects.ts";

/** The entries that are synced. A ledger and a learnt rule quote a transcript, so they stay local. */
const AUTHORED = `shelf IN (SELECT seq FROM shelves WHERE grouping != 'code') AND shared IS NULL
  AND kind != 'message' AND NOT (kind = 'diary' AND session IS NOT NULL) AND NOT ${IS_LEARNT}`;

/** The remote as it was fetched. */
export interface RemoteState {
  files: RemoteFile[];
  projects: Map<string, RemoteProject>;
  /** The files whose record a split here has moved to another project. They are filed anew under that. */
  misfiled: Set<RemoteFile>;
  /** The ids that were purged here or elsewhere. */
  purged: Set<string>;
}

/** The path and text of each file, as this store would have it. */
export function* outgoingFiles(store: Store, remote: RemoteState): Generator<[path: string, text: string]> {
  const projects = new Map(allProjects(store).map((project) => [project.seq, project]));
  const filed = new Map(remote.files.flatMap((file) => (file.owner ? [[file.id, file] as const] : [])));
  const owners = new Set(remote.projects.keys());
  // A record keeps its path on the remote, even if its project has another id here, unless a split has moved it.
  const pathOf = (type: "entries" | "facts", { id, project }: { id: string; project: number }): string => {
    const file = filed.get(id);
    const owner =
      (file && !remote.misfiled.has(file) ? file.owner : undefined) ?? projects.get(project)?.id ?? EVERY_PROJECT;
    owners.add(owner);
    return ownedPath(type, owner, id);
  };

  const sent = new Map<number, string>();
  const sql = `SELECT seq FROM entries WHERE ${AUTHORED}
               UNION SELECT seq FROM json_each(?) CROSS JOIN entries ON entries.id = value WHERE shared IS NULL`;
  for (const seq of store.column<number>(sql, JSON.stringify([...filed.keys()]))) {
    const entry = entryBySeq(store, seq);
    if (!entry || remote.purged.has(entry.id)) continue;
    sent.set(seq, entry.id);
    yield [pathOf("entries", entry), fileText(entryFields(store, entry))];
  }
  for (const link of privateLinks(store)) {
    if (sent.has(link.source) && sent.has(link.target)) yield [linkPath(link), fileText(linkFields(link))];
  }
  for (const fact of [...allFacts(store, undefined)]) {
    const support = fact.entry ? entryBySeq(store, fact.entry) : undefined;
    if (remote.purged.has(fact.id) || (support && remote.purged.has(support.id))) continue;
    yield [pathOf("facts", fact), fileText(factFields(fact, support && sent.get(support.seq)))];
  }
  for (const project of projects.values().filter(({ id }) => owners.has(id))) {
    yield [`projects/${project.id}.json`, projectText(store, project, remote.projects.get(project.id))];
  }
  yield [FORMAT.path, FORMAT.text];
}

/**
 * Adds a revision to each entry that differs from its latest one, as after importing an edited export. Sync merges only
 * revisions, so the change would otherwise be lost.
 */
export function recordUnrevised(store: Store): void {
  const seqs = store.column<number>(
    `SELECT seq FROM entries WHERE ${AUTHORED}
     AND json_array(text, kind, json(tags), topic, importance, state, superseded_by, verify,
                    json(iif(pinned, 'true', 'false')))
       IS NOT (SELECT json_extract(content, '$.text', '$.kind', '$.tags', '$.topic', '$.importance', '$.state',
                                   '$.superseded_by', '$.verify', '$.pinned')
               FROM revisions WHERE entry = seq ORDER BY number DESC LIMIT 1)`,
  );
  if (seqs.length === 0) return;
  store.write(() => {
    for (const entry of entriesBySeq(store, seqs)) {
      const last = revisionsOf(store, entry).at(-1);
      if (!last || !Bun.deepEquals(contentOf(last.content), contentOf(entry)))
        appendRevision(store, entry, "import", entry.author);
    }
  });
}
