import type { Store } from "../../store/db/store.ts";
import type { LinkType } from "./links.ts";

/** The possible reasons for an automatic link. Each one's position is its bit in `auto_links.signals`. */
export const SIGNALS = ["meaning", "tags", "code", "time"] as const;

/** A link of any origin: made by someone, guessed, or implied by one entry superseding another. */
export interface Edge {
  source: number;
  target: number;
  type: LinkType;
  weight: number;
  automatic: boolean;
  reason: string | null;
}

const EDGES = `
  SELECT source, target, type, weight, NULL AS signals, reason FROM links WHERE (source = ?1 OR target = ?1) AND NOT removed
  UNION ALL SELECT source, target, 'related', weight, signals, NULL FROM auto_links
    WHERE (source = ?1 OR target = ?1) AND (?3 IS NULL OR ?3 LIKE '%"related"%')
  UNION SELECT newer.seq, older.seq, 'supersedes', 1.0, NULL, NULL
    FROM entries AS newer CROSS JOIN entries AS older ON older.superseded_by = newer.id WHERE newer.seq = ?1
  UNION SELECT newer.seq, older.seq, 'supersedes', 1.0, NULL, NULL
    FROM entries AS older CROSS JOIN entries AS newer ON older.superseded_by = newer.id WHERE older.seq = ?1`;

export const ORIGINS = ["manual", "automatic"] as const;

export interface EdgeFilter {
  /** Any of these. */
  types?: LinkType[];
  origin?: (typeof ORIGINS)[number];
  minWeight?: number;
  /** Also those that lead to what is superseded or archived. */
  retired?: boolean;
}

/** The edges at an entry: those that someone made first, then the strongest, then by id. */
export function edgesAt(store: Store, seq: number, limit: number, filter: EdgeFilter = {}): Edge[] {
  const { types, origin, minWeight = 0, retired = false } = filter;
  const rows = store.all<Omit<Edge, "automatic"> & { signals: number | null }>(
    `SELECT edge.* FROM (${EDGES}) AS edge CROSS JOIN entries ON entries.seq = edge.source + edge.target - ?1
     WHERE (?2 OR state = 'active') AND (?3 IS NULL OR type IN (SELECT value FROM json_each(?3)))
       AND weight >= ?5 AND (?6 IS NULL OR (signals IS NOT NULL) = (?6 = 'automatic'))
     ORDER BY signals IS NOT NULL, weight DESC, entries.id, type LIMIT ?4`,
    seq,
    retired,
    types?.length ? JSON.stringify(types) : null,
    limit,
    minWeight,
    origin ?? null,
  );
  return rows.map(({ signals, ...edge }) => ({
    ...edge,
    automatic: signals !== null,
    reason: signals === null ? edge.reason : SIGNALS.filter((_, bit) => signals & (1 << bit)).join(", "),
  }));
}

export function otherEnd({ source, target }: Pick<Edge, "source" | "target">, seq: number): number {
  return source === seq ? target : source;
}
