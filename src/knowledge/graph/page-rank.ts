import type { Store } from "../../store/db/store.ts";

/** The share of its weight that an entry passes on at each step. */
const DAMPING = 0.5;
/** Together these bound the work, whatever the size of the graph. */
const MAX_SEEDS = 16;
const MAX_PUSHES = 32;
const MAX_FANOUT = 32;
/** Weight below this share of the strongest seed's is not passed on. */
const NEGLIGIBLE = 0.02;
/** A guessed link carries less than one that someone made. */
const AUTOMATIC_SHARE = 0.3;

const NEIGHBOURS = `
  SELECT json_group_array(json_array(other, weight)) FROM (
    SELECT target AS other, weight FROM links WHERE source = ?1 AND NOT removed AND type != 'contradicts'
    UNION ALL SELECT source, weight FROM links WHERE target = ?1 AND NOT removed AND type != 'contradicts'
    UNION ALL SELECT target, weight * ${AUTOMATIC_SHARE} FROM auto_links WHERE source = ?1
    UNION ALL SELECT source, weight * ${AUTOMATIC_SHARE} FROM auto_links WHERE target = ?1
    LIMIT ${MAX_FANOUT}
  ) JOIN entries ON entries.seq = other AND state = 'active'`;

/**
 * Personalised PageRank by forward push. Gives the weight that reaches each active entry over links, on the seeds'
 * scale and without a seed's own: the only neighbour of a seed of weight 1 gets 0.5. Links cross projects, so the
 * caller must check that an entry is within its search.
 */
export function spreadOverLinks(store: Store, seeds: Map<number, number>): Map<number, number> {
  const strongest = [...seeds].sort((a, b) => b[1] - a[1]).slice(0, MAX_SEEDS);
  const floor = (strongest[0]?.[1] ?? 0) * NEGLIGIBLE;
  const pending = new Map<number, PendingWeight>(strongest.map(([seq, weight]) => [seq, { weight, senders: [] }]));
  const neighbours = new Map<number, [number, number][]>();
  const received = new Map<number, number>();
  for (let pushes = 0; pushes < MAX_PUSHES && pending.size > 0; pushes++) {
    const [seq, { weight, senders }] = pending.entries().reduce((a, b) => (b[1].weight > a[1].weight ? b : a));
    if (weight <= floor) break;
    pending.delete(seq);
    const edges = neighbours.getOrInsertComputed(seq, () => JSON.parse(store.value(NEIGHBOURS, seq) ?? "[]"));
    // At least 1, or an entry with one feeble link would pass everything along it.
    const total = Math.max(1, Math.sumPrecise(edges.map(([, strength]) => strength)));
    for (const [other, strength] of edges) {
      // Do not pass weight back to an entry that sent it, or that entry would raise its own score.
      if (senders.includes(other)) continue;
      const share = (DAMPING * weight * strength) / total;
      received.set(other, (received.get(other) ?? 0) + share);
      const next = pending.getOrInsert(other, { weight: 0, senders: [] });
      next.weight += share;
      if (!seeds.has(other) || neighbours.has(other)) next.senders.push(seq);
    }
  }
  return received;
}

interface PendingWeight {
  weight: number;
  senders: number[];
}
