import type { Store } from "../../store/db/store.ts";
import { type Edge, type EdgeFilter, edgesAt, otherEnd } from "./edges.ts";
import type { LinkType } from "./links.ts";

const MAX_EDGES_PER_NODE = 50;

export interface OverviewRequest extends Pick<EdgeFilter, "types" | "origin"> {
  /** The shelves of active notes to start from. */
  shelves: number[];
  /** Start from this entry alone. */
  around?: number;
  minWeight: number;
  limit: number;
}

export interface Overview {
  seqs: number[];
  edges: Edge[];
  truncated: boolean;
}

/** At most `limit` entries, in whole neighbourhoods: first where someone linked by hand, then around the newest. */
export function overviewOf(store: Store, request: OverviewRequest): Overview {
  const nodes = new Set<number>();
  const edges = new Map<string, Edge>();
  let truncated = false;
  const admit = (seq: number): boolean => {
    if (nodes.has(seq)) return false;
    if (nodes.size < request.limit) return Boolean(nodes.add(seq));
    truncated = true;
    return false;
  };
  for (const seed of request.around === undefined ? seedsOf(store, request) : [request.around]) {
    const queue = admit(seed) ? [seed] : [];
    for (const seq of queue) {
      for (const edge of wantedEdges(store, seq, request)) {
        const other = otherEnd(edge, seq);
        if (admit(other)) queue.push(other);
        if (nodes.has(other)) edges.set(`${edge.source} ${edge.type} ${edge.target}`, edge);
      }
    }
    if (truncated) break;
  }
  return { seqs: [...nodes], edges: [...edges.values()], truncated };
}

/** A retired entry appears only as what another one superseded. */
function wantedEdges(store: Store, seq: number, { types, origin, minWeight }: OverviewRequest): Edge[] {
  const edges = edgesAt(store, seq, MAX_EDGES_PER_NODE, { types, origin, minWeight });
  if (types?.length && !types.includes("supersedes")) return edges;
  return [...edges, ...edgesAt(store, seq, MAX_EDGES_PER_NODE, { types: ["supersedes"], origin, retired: true })];
}

/** Notes with a wanted link, and when nothing is filtered out, those with none too. */
function seedsOf(store: Store, { shelves, types, origin, minWeight, limit }: OverviewRequest): Iterable<number> {
  const wants = (type: LinkType): boolean => !types?.length || types.includes(type);
  const having = (condition: string): number[] =>
    store.column(
      `WITH wanted (types, weight) AS (VALUES (?2, ?3))
       SELECT seq FROM entries, wanted WHERE shelf IN (SELECT value FROM json_each(?1)) AND ${condition}
       ORDER BY created_at DESC, seq DESC LIMIT ?4`,
      JSON.stringify(shelves),
      types?.length ? JSON.stringify(types) : null,
      minWeight,
      limit + 1,
    );
  const manual = `EXISTS (SELECT 1 FROM links WHERE (links.source = seq OR links.target = seq) AND NOT removed
    AND links.weight >= wanted.weight AND (types IS NULL OR type IN (SELECT value FROM json_each(types))))`;
  const superseding = `seq IN (SELECT newer.seq FROM entries AS older CROSS JOIN entries AS newer
    ON newer.id = older.superseded_by WHERE older.superseded_by IS NOT NULL)`;
  const automatic = `EXISTS (SELECT 1 FROM auto_links AS link
    WHERE (link.source = seq OR link.target = seq) AND link.weight >= wanted.weight)`;
  return [
    origin !== "automatic" && manual,
    origin !== "automatic" && wants("supersedes") && superseding,
    origin !== "manual" && wants("related") && automatic,
    !origin && !types?.length && minWeight === 0 && "TRUE",
  ]
    .values()
    .flatMap((condition) => (condition ? having(condition) : []));
}
