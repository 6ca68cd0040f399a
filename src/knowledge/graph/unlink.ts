import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { otherEnd } from "./edges.ts";
import { addLink, type LinkType, linksOf } from "./links.ts";

/** Removes the links between two entries, in either direction, and counts them. An automatic one does not come back. */
export function unlinkEntries(
  store: Store,
  [one, other]: [Entry, Entry],
  type: LinkType | undefined,
  author: string,
): number {
  return store.write(() => {
    const isWanted = (each: LinkType): boolean => (type ?? each) === each;
    const links = linksOf(store, one).filter((link) => otherEnd(link, one.seq) === other.seq && isWanted(link.type));
    for (const link of links) {
      const [source, target] = link.source === one.seq ? [one, other] : [other, one];
      addLink(store, { source, target, type: link.type, removed: true, author });
    }
    const guessed = "SELECT 1 FROM auto_links WHERE source = max(?1, ?2) AND target = min(?1, ?2)";
    if (!isWanted("related") || !store.value(guessed, one.seq, other.seq)) return links.length;
    addLink(store, { source: one, target: other, type: "related", removed: true, author });
    return links.length + 1;
  });
}

/** Recorded as a removed `contradicts` link, so that it outlasts a rebuild and reaches other machines. */
export function dismissConflict(store: Store, [source, target]: [Entry, Entry], author: string): boolean {
  return addLink(store, { source, target, type: "contradicts", removed: true, author }).changed;
}

/** Takes a dismissal back. A guessed conflict shows again once no link overrides it. */
export function reopenConflict(
  store: Store,
  [source, target]: [Entry, Entry],
  wasDeclared: boolean,
  author: string,
): void {
  const sql = `DELETE FROM links WHERE type = 'contradicts' AND removed
               AND (source = ?1 AND target = ?2 OR source = ?2 AND target = ?1)`;
  if (wasDeclared) addLink(store, { source, target, type: "contradicts", author });
  else store.write(() => store.run(sql, source.seq, target.seq));
}
