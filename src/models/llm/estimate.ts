import { loadPrices } from "../../knowledge/sessions/metrics/prices.ts";
import { type Payer, spentToday } from "./meter.ts";
import { totalOf, type Usage } from "./provider.ts";
import { type Role, routeFor, routeName } from "./routes.ts";

export interface Estimate {
  route: string | null;
  tokens: number;
  /** In dollars. Null for a model with no price. */
  cost: number | null;
  /** What the daily cap still allows. */
  left_today: number;
}

export function estimateOf(role: Role, usage: Usage, { store, settings }: Payer): Estimate {
  const route = routeFor(role, settings);
  const { input, output } = route ? loadPrices(settings.home).of(route.model) : {};
  return {
    route: route ? routeName(route) : null,
    tokens: totalOf(usage),
    cost: input === undefined || output === undefined ? null : (usage.input * input + usage.output * output) / 1e6,
    left_today: Math.max(settings.llm_daily_tokens - spentToday(store), 0),
  };
}
