import { existsSync } from "node:fs";
import { allHomes, loadSettings } from "../../base/settings.ts";
import { markedBeginning } from "../../knowledge/sessions/beginning.ts";
import type { PauseScope } from "../../knowledge/sessions/exclusions.ts";
import { inheritPauses } from "../../knowledge/sessions/inherited-pauses.ts";
import { openStore, type Store, storePath } from "../../store/db/store.ts";
import type { Context } from "../operation.ts";

/** Pauses or resumes in each store that the scope covers, and returns whether any changed. */
export function changePause(
  scope: PauseScope,
  context: Context,
  change: (store: Store, scope: PauseScope) => boolean,
): boolean {
  const results = homesReachedBy(scope, context).map((home) => {
    using other = home === context.settings.home ? undefined : openStore(home, "write");
    if (other) inheritPauses(other, loadSettings(process.env, home));
    const store = other ?? context.store;
    return store.write(() => change(store, scope));
  });
  return results.includes(true);
}

function homesReachedBy({ scope, target }: PauseScope, { settings }: Context): string[] {
  if (scope === "project") return [settings.home];
  if (scope === "conversation") return [markedBeginning(settings, target)?.home ?? settings.home];
  // A routed home that has no store yet inherits the pause from the main one.
  return allHomes(settings).filter((home) => home === settings.mainHome || existsSync(storePath(home)));
}
