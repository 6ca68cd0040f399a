import type { Store } from "../../../store/db/store.ts";
import { dollars, groupsOf, sum } from "./arithmetic.ts";
import type { Report } from "./report-types.ts";
import { SELECTED, type Selection, valuesOf } from "./selection.ts";

interface Total {
  conversation: string;
  chain: number;
  cost: number;
  tokens: number;
  selected: 0 | 1;
}

/**
 * What the clients' own running totals grew by. A fork starts from its origin's total, and may be read before it,
 * so the differences are taken here rather than when a row is written.
 */
export function reportedSpend(store: Store, selection: Selection): Report["reported"] {
  const sql = `SELECT conversation, chain, cost, tokens, coalesce(${SELECTED}, 0) AS selected
               FROM running_totals ORDER BY at, tokens`;
  const steps = groupsOf(store.all<Total>(sql, ...valuesOf(selection)), ({ chain }) => chain).flatMap((chain) => {
    const latest = new Map<string, Total>();
    return chain.flatMap((total, index) => {
      const isBase = (other: Total): boolean => other.tokens <= total.tokens;
      const earlier = latest.get(total.conversation) ?? chain.slice(0, index).findLast(isBase);
      const base = earlier && isBase(earlier) ? earlier : { cost: 0, tokens: 0 };
      latest.set(total.conversation, total);
      return total.selected ? { cost: Math.max(0, total.cost - base.cost), tokens: total.tokens - base.tokens } : [];
    });
  });
  if (steps.length === 0) return null;
  return { cost: dollars(sum(steps.map(({ cost }) => cost))), tokens: sum(steps.map(({ tokens }) => tokens)) };
}
