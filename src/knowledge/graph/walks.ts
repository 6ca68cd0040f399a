import type { Store } from "../../store/db/store.ts";
import { type Edge, type EdgeFilter, edgesAt, otherEnd } from "./edges.ts";

export const MAX_NEIGHBOURS = 32;
export const MAX_DEPTH = 10;
/** A search for a path gives up after looking at the edges of this many entries. */
const MAX_VISITS = 5000;
const MAX_EDGES_PER_VISIT = 1000;

export interface Subgraph {
  /** The distance of each entry from the start, nearest first. */
  depths: Map<number, number>;
  edges: Edge[];
  truncated: boolean;
}

/** Breadth first and in both directions, up to 32 entries beside the start. */
export function subgraphAround(store: Store, start: number, maxDepth: number, filter: EdgeFilter = {}): Subgraph {
  const depths = new Map([[start, 0]]);
  const edges = new Map<string, Edge>();
  let truncated = false;
  for (const [seq, depth] of depths) {
    if (depth === maxDepth) break;
    for (const edge of edgesAt(store, seq, MAX_EDGES_PER_VISIT, filter)) {
      const other = otherEnd(edge, seq);
      if (depths.has(other) || depths.size <= MAX_NEIGHBOURS) {
        depths.getOrInsert(other, depth + 1);
        edges.set(`${edge.source} ${edge.type} ${edge.target}`, edge);
      } else truncated = true;
    }
  }
  return { depths, edges: [...edges.values()], truncated };
}

export interface Path {
  edges: Edge[];
  /** The product of their weights. */
  strength: number;
}

/** The path with the fewest links, or the strongest, within ten. `gaveUp` means that a better one may exist. */
export function findPath(
  store: Store,
  [from, to]: [number, number],
  { strongest = false, ...filter }: EdgeFilter & { strongest?: boolean },
): { path: Path | undefined; gaveUp: boolean } {
  const best = new Map<number, Path>([[from, { edges: [], strength: 1 }]]);
  let frontier = new Map(best);
  let visits = 0;
  // Each round lengthens by one link the paths that the round before improved.
  for (let round = 0; round < MAX_DEPTH && (strongest || !best.has(to)); round++) {
    const improved = new Map<number, Path>();
    for (const [seq, path] of frontier) {
      if (++visits > MAX_VISITS) return { path: best.get(to), gaveUp: true };
      for (const edge of edgesAt(store, seq, MAX_EDGES_PER_VISIT, filter)) {
        const other = otherEnd(edge, seq);
        const strength = path.strength * edge.weight;
        if (!strongest && best.has(other) && !improved.has(other)) continue;
        if (strength <= Math.max(best.get(other)?.strength ?? 0, best.get(to)?.strength ?? 0)) continue;
        const longer = { edges: [...path.edges, edge], strength };
        best.set(other, longer);
        improved.set(other, longer);
      }
    }
    frontier = improved;
  }
  return { path: best.get(to), gaveUp: false };
}
