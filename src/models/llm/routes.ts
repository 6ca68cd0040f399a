import { ROUTE } from "../../base/setting-kinds.ts";
import type { Settings } from "../../base/settings.ts";
import { ModelFailure } from "./provider.ts";

export const ROLES = ["answer", "pages", "gate", "rerank", "summary"] as const;
export type Role = (typeof ROLES)[number];

export interface Route {
  provider: string;
  /** Empty for the provider's own default. */
  model: string;
  effort?: string;
}

export function parseRoute(written: string): Route | undefined {
  const [, provider, model = "", effort] = ROUTE.exec(written) ?? [];
  return provider && provider !== "none" ? { provider, model, effort } : undefined;
}

export function routeFor(role: Role, settings: Settings): Route | undefined {
  return parseRoute(settings[`llm_${role}`] || settings.llm);
}

export function requireRoute(role: Role, settings: Settings): Route {
  const route = routeFor(role, settings);
  if (route) return route;
  throw new ModelFailure(`No language model is set for the role ${role}. Choose one with \`moorline llm use\`.`);
}

export function routeName({ provider, model }: Route): string {
  return model ? `${provider}:${model}` : provider;
}
