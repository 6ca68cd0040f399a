import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { type Checkout, locateCheckout } from "../project/checkout.ts";
import { enqueue, PRIORITY } from "../store/jobs.ts";
import type { Store } from "../store/store.ts";

/** Its target is the root of a working tree. */
export const INDEX_JOB = "index";

/** Queues a refresh of the tree around `folder`, and says whether it did. The caller wakes the worker. */
export function queueIndex(
  store: Store,
  settings: Settings,
  folder: string,
  { automatic }: { automatic: boolean },
): boolean {
  if (automatic && !existsSync(folder)) return false;
  const checkout = locateCheckout(folder);
  if (automatic && !mayIndexUnasked(settings, checkout)) return false;
  refuseHome(checkout);
  store.writeDerived(() => enqueue(store, INDEX_JOB, checkout.root, PRIORITY.chore));
  return true;
}

export function mayIndexUnasked({ auto_index, mode }: Settings, checkout: Checkout): boolean {
  const isWanted = auto_index === "always" || (auto_index === "git" && checkout.git !== undefined);
  return isWanted && mode === "trusted" && !holdsHome(checkout);
}

export function refuseHome(checkout: Checkout): void {
  if (!holdsHome(checkout)) return;
  throw new UserError(
    `${checkout.root} is, or holds, your home folder, which is never indexed. ` +
      "Run this in a project's folder, after `git init` there if your home is itself a repository.",
  );
}

function holdsHome({ root }: Checkout): boolean {
  const home = homedir();
  return join(existsSync(home) ? realpathSync(home) : home, "/").startsWith(join(root, "/"));
}
