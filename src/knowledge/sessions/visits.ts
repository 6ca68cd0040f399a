// What is said after a conversation has moved into another repository belongs to that repository's project.
import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import type { Batch } from "../../agents/transcripts/types.ts";
import { isWithin } from "../../base/paths.ts";
import { loadSettings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { placePathOf } from "../../store/projects/checkout.ts";
import { homeAt, nearestCheckout } from "../../store/projects/homes.ts";
import { ensureProject } from "../../store/projects/identify.ts";
import { conversationById } from "./conversations.ts";
import { disablingTable } from "./disabled-projects.ts";

/** The project of each folder that lies in another repository than the conversation began in. */
export type Visits = Map<string | undefined, number>;

/** Not for use in a transaction, as it may run git. */
export function visitsIn(store: Store, id: string, { turns, events }: Batch): Visits {
  const { root } = conversationById(store, id) ?? {};
  const folders = new Set([...turns, ...events].flatMap(({ cwd }) => (cwd && isAbsolute(cwd) ? cwd : [])));
  const visits: Visits = new Map();
  if (!root) return visits;
  const own = nearestCheckout(root);
  for (const folder of folders) {
    // A submodule or a vendored clone is part of the work on the repository around it.
    if (folder === root || (own.git && isWithin(own.root, folder)) || !existsSync(folder)) continue;
    const checkout = nearestCheckout(folder);
    if (!checkout.git || placePathOf(checkout) === placePathOf(own)) continue;
    const settings = loadSettings(process.env, dirname(store.path));
    // Neither a folder of another home nor one that is switched off may become a project here.
    if (homeAt(settings, folder) !== settings.home || disablingTable(settings, store, folder) !== undefined) continue;
    visits.set(folder, ensureProject(store, checkout).seq);
  }
  return visits;
}
