// Decides which of a project's records go with the places that are split off. It only reads the store.
import { existsSync } from "node:fs";
import { readMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { folderOfPlace, locateCheckout, placePathOf } from "../../store/projects/checkout.ts";
import type { Place } from "../../store/projects/places.ts";
import { placeFinder, type Span } from "./place-finder.ts";

/** An entry or a fact that both sides wrote. Each side keeps the wording, by hash, that it wrote last. */
export interface WrittenTwice {
  id: string;
  /** Whether the side that made it is the one that leaves. */
  leaves: boolean;
  makersWording: number | null;
  othersWording: number | null;
}

export interface Division {
  entries: number[];
  facts: string[];
  conversations: string[];
  hasRoot(root: string): boolean;
  twice: WrittenTwice[];
  /** The notes and facts that could have been written on either side. They stay in the old project. */
  undecided: string[];
}

interface Authored {
  id: string;
  /** Null for a fact. */
  seq: number | null;
  commit: string | null;
  at: number | null;
  isNote: 0 | 1;
}

interface Writing {
  place: number;
  is_first: 0 | 1;
  hash: number | null;
}

const OF_PROJECT = "shelf IN (SELECT seq FROM shelves WHERE project = ?1 AND grouping != 'code')";
const AUTHORED = `
  SELECT id, seq, git_commit AS "commit", kind != 'message' AS isNote,
         (SELECT entries.created_at FROM revisions WHERE entry = seq AND number = 1 AND action = 'create' AND device = ?2) AS at
  FROM entries WHERE ${OF_PROJECT} AND shared IS NULL AND NOT EXISTS (SELECT 1 FROM conversations WHERE id = session)
  UNION ALL SELECT id, NULL, NULL, 1, created_at FROM facts WHERE project = ?1`;

export function divide(store: Store, project: number, places: Place[], leaving: Place[]): Division {
  const bySeq = new Map(places.map((place) => [place.row.seq, place]));
  const writingsOf = (id: string): Writing[] =>
    store.all<Writing>("SELECT * FROM written_in WHERE id = ?", id).filter(({ place }) => bySeq.has(place));
  const leaves = (place: Place | undefined): boolean => leaving.includes(place as Place);
  const rootPlaces = new Map<string, Place | undefined>();
  const placeOfRoot = (root: string): Place | undefined =>
    rootPlaces.getOrInsertComputed(root, () => placeHolding(root, places));

  const conversations: string[] = [];
  const spans: Span[] = [];
  const sql = "SELECT id, root, first_at, max(last_at, seen_at) FROM conversations WHERE project = ?";
  for (const [id, root, first, last] of store.rows<[string, string, number | null, number]>(sql, project)) {
    const place = bySeq.get(writingsOf(id)[0]?.place ?? 0) ?? placeOfRoot(root);
    if (leaves(place)) conversations.push(id);
    if (place && first) spans.push({ place, first, last });
  }
  const said = `SELECT seq FROM json_each(?2) CROSS JOIN entries ON session = value WHERE ${OF_PROJECT}`;
  const division: Division = {
    entries: store.column(said, project, JSON.stringify(conversations)),
    facts: [],
    conversations,
    hasRoot: (root) => leaves(placeOfRoot(root)),
    twice: [],
    undecided: [],
  };

  const authored = store.all<Authored>(AUTHORED, project, readMeta(store, "device") ?? "");
  const find = placeFinder(places, [...new Set(authored.flatMap(({ commit }) => commit ?? []))], spans);
  for (const { id, seq, commit, at, isNote } of authored) {
    const writings = writingsOf(id);
    const first = bySeq.get(writings.find(({ is_first }) => is_first)?.place ?? 0);
    const makers = first ? [first] : find({ commit, at: at ?? undefined });
    const isLeaving = makers.every(leaves);
    if (isLeaving && seq === null) division.facts.push(id);
    if (isLeaving && seq !== null) division.entries.push(seq);
    if (isNote && !isLeaving && makers.some(leaves)) division.undecided.push(id);
    const isMakers = ({ place }: Writing): boolean => leaves(bySeq.get(place)) === isLeaving;
    const other = writings.findLast((writing) => !isMakers(writing));
    if (!other) continue;
    const makersWording = writings.findLast(isMakers)?.hash ?? null;
    division.twice.push({ id, leaves: isLeaving, makersWording, othersWording: other.hash });
  }
  return division;
}

function placeHolding(root: string, places: Place[]): Place | undefined {
  const path = existsSync(`${root}/`) && placePathOf(locateCheckout(root));
  return (
    places.find((place) => place.path === path) ??
    places.find((place) => `${root}/`.startsWith(`${folderOfPlace(place.path)}/`))
  );
}
