// The `[approvals]` table of config.toml, for machines where no person is at a terminal. It is not a setting, so
// neither a variable nor `config set` can add to it.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { entriesOf } from "../../../base/config-keys.ts";
import { expandTilde, isFullPath, isWithin, physicalPath } from "../../../base/paths.ts";
import { readConfig, type Settings } from "../../../base/settings.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { nearestCheckout, repositoryFolder } from "../../../store/projects/homes.ts";

/** The commands listed for this checkout, or without one, for the user's home folder. */
export function commandsInConfig({ mainHome, home }: Settings, checkout: Checkout | undefined): unknown[] {
  const folders = checkout ? [checkout.root, repositoryFolder(checkout)] : [physicalPath(homedir())];
  return [...new Set([mainHome, home])]
    .filter((each) => !liesInProject(physicalPath(each), checkout))
    .flatMap((each) => entriesOf(readConfig(each).approvals))
    .filter(([key]) => isFullPath(key) && folders.includes(physicalPath(resolve(expandTilde(key, process.env)))))
    .flatMap(([, commands]) => (Array.isArray(commands) ? commands : []));
}

/**
 * Whether a config file is inside a project, which must not approve its own commands: MOORLINE_HOME can point at a
 * folder that a repository ships. A repository that holds the user's whole home folder is their own.
 */
function liesInProject(home: string, checkout: Checkout | undefined): boolean {
  const around = nearestCheckout(home);
  const roots = [around.git && around.root, checkout?.root];
  return roots.some((root) => root && isWithin(root, home) && !isWithin(root, physicalPath(homedir())));
}
