import { messageOf } from "../../base/errors.ts";
import type { Finding } from "../../base/finding.ts";
import type { Settings } from "../../base/settings.ts";
import { findModel } from "../../models/embed/models.ts";
import { complete } from "../../models/llm/complete.ts";
import { connect } from "../../models/llm/connections.ts";
import { embedWith } from "../../models/llm/embedder.ts";
import { parseRoute, ROLES, type Role, type Route, routeFor, routeName } from "../../models/llm/routes.ts";
import { openStore } from "../../store/db/store.ts";

export interface RoleRoute {
  role: Role | "embeddings";
  route: Route;
}

export function routesInUse(settings: Settings): RoleRoute[] {
  const all = [
    ...ROLES.map((role) => ({ role, route: routeFor(role, settings) })),
    { role: "embeddings", route: parseRoute(findModel(settings.model).route ?? "") },
  ];
  return all.filter((each): each is RoleRoute => each.route !== undefined);
}

/** One finding for each distinct route. The provider is called only if `probe` is set. */
export async function checkRoutes(settings: Settings, probe: boolean): Promise<Finding[]> {
  const findings: Finding[] = [];
  const groups = Map.groupBy(routesInUse(settings), ({ role, route }) =>
    JSON.stringify([route, role === "embeddings"]),
  );
  for (const group of groups.values()) {
    const [{ role, route }] = group as [RoleRoute];
    const name = "llm";
    const roles = group.map((each) => each.role).join(", ");
    try {
      connect(settings.home, route.provider);
      const outcome = probe ? `replied in ${await timeReply({ role, route }, settings)} ms` : "not tried; see --probe";
      findings.push({ name, level: probe ? "OK" : "INFO", detail: `${routeName(route)} for ${roles}: ${outcome}` });
    } catch (error) {
      const fix = "Mend that, or choose another route with `moorline llm use`.";
      findings.push({ name, level: "FAIL", detail: `${roles}: ${messageOf(error)}`, fix });
    }
  }
  return findings;
}

async function timeReply({ role, route }: RoleRoute, settings: Settings): Promise<number> {
  using store = openStore(settings.home, "write");
  const start = performance.now();
  if (role === "embeddings") await embedWith(route, "probe", { store, settings });
  else await complete(role, { system: "Reply with one word.", prompt: "Say OK." }, { store, settings });
  return Math.round(performance.now() - start);
}
