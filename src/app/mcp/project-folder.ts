// Which folder a tool call is about. Editors start a user's servers in the home, in `/` or in a folder of their own.
import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { holdsHome, isFullPath, isWithin, physicalPath } from "../../base/paths.ts";
import { clip, listed, oneLine } from "../../base/text.ts";
import type { Caller } from "../../operations/operation.ts";
import { locateCheckout, placePathOf } from "../../store/projects/checkout.ts";

export type Whereabouts = Pick<Caller, "cwd" | "noProject">;

/** Roots are not needed in a repository, nor by a call that gives its project's full path. */
export function needsRoots(cwd: string, project: unknown): boolean {
  if (typeof project === "string" && isFullPath(project)) return false;
  const checkout = existsSync(cwd) ? locateCheckout(cwd) : undefined;
  return !checkout?.git || holdsHome(checkout.root);
}

export function whereabouts(cwd: string, rootUris: string[]): Whereabouts {
  const roots = rootUris.flatMap(folderOf).filter((folder) => folder !== "/");
  if (!holdsHome(cwd) && (roots.length === 0 || roots.some((root) => isWithin(root, cwd)))) return { cwd };
  // The home counts only if nothing else is open, as when an agent was started there on purpose.
  const narrow = roots.filter((root) => !holdsHome(root));
  const byProject = Map.groupBy(narrow.length > 0 ? narrow : roots, (root) => placePathOf(locateCheckout(root)));
  const open = [...byProject.values()].flatMap((folders) => folders.slice(0, 1));
  if (open[0] && open.length === 1) return { cwd: open[0] };
  const cause = open[0]
    ? `Several projects are open: ${listed(open, "and")}`
    : `No project is open: the client names no folder, and started Moorline in ${cwd}`;
  return {
    cwd,
    noProject: `${clip(oneLine(cause), 600)}. Give \`project\` the path or name of the one meant, or use \`global\`.`,
  };
}

/** Nothing for a root that is gone or not on this machine. Some clients send a bare path, though it should be a URI. */
function folderOf(uri: string): string[] {
  try {
    const path = physicalPath(isAbsolute(uri) ? uri : fileURLToPath(uri));
    return [statSync(path).isDirectory() ? path : dirname(path)];
  } catch {
    return [];
  }
}
