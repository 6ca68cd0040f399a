import { existsSync } from "node:fs";
import type { Settings } from "../../base/settings.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import { openStore, type Store, storePath } from "../../store/db/store.ts";
import { homeAt } from "../../store/projects/homes.ts";
import { foldersOf } from "../../store/projects/projects.ts";
import { excludePrompt } from "./exclusions.ts";
import { ensurePlace } from "./placing.ts";

const META_KEY = "routes whose pauses were inherited";

type Exclusion = [scope: string, target: string, reason: string, since: number, until: number | null];

/**
 * Copies the main store's pauses into a routed one, once for each set of routes. Without them a new route would end a
 * pause, and a backfill would record what the user had kept out.
 */
export function inheritPauses(store: Store, settings: Settings): void {
  const { home, mainHome, routes } = settings;
  const own = routes.filter((route) => route.home === home).map(({ folder }) => folder);
  const stamp = JSON.stringify(own);
  if (home === mainHome || own.length === 0 || !store.writable || readMeta(store, META_KEY) === stamp) return;
  using main = existsSync(storePath(mainHome)) ? openStore(mainHome, "read") : undefined;
  const exclusions = main ? exclusionsFor(store, main, settings) : [];
  const prompts = main?.column<string>("SELECT id FROM excluded_prompts") ?? [];
  store.write(() => {
    for (const row of exclusions) store.run("INSERT OR IGNORE INTO exclusions VALUES (?, ?, ?, ?, ?)", ...row);
    for (const id of prompts) excludePrompt(store, id);
    writeMeta(store, META_KEY, stamp);
  });
}

/** The main store's exclusions, for `store`. Projects are matched by folder, since `seq` differs between stores. */
function exclusionsFor(store: Store, main: Store, settings: Settings): Exclusion[] {
  const rows = main.rows<Exclusion>("SELECT scope, target, reason, since, until FROM exclusions");
  return rows.flatMap(([scope, target, ...span]): Exclusion[] => {
    if (scope !== "project") return [[scope, target, ...span]];
    return foldersOf(main, Number(target))
      .filter((folder) => existsSync(folder) && homeAt(settings, folder) === settings.home)
      .map((folder) => [scope, String(ensurePlace(store, folder).project), ...span]);
  });
}
