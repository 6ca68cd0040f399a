import { z } from "zod";
import type { Alias } from "../project/aliases.ts";
import { placesOf } from "../project/projects.ts";
import type { Store } from "../store/store.ts";

// How an export or a sync names a repository to a machine on which its path differs.

export const ALIASES: z.ZodType<Alias[]> = z.array(
  z.object({ kind: z.enum(["origin", "remote", "root-commit"]), value: z.string().max(4096) }),
);

export function aliasesOf(store: Store, project: number): Alias[] {
  return store.all("SELECT kind, value FROM project_aliases WHERE project = ? ORDER BY kind, value", project);
}

/** As on one machine, one side must call it its origin. */
export function projectByRemote(store: Store, aliases: Alias[]): number | undefined {
  const sql = "SELECT project FROM project_aliases WHERE value = ? AND (kind = 'origin' OR ? = 'origin') ORDER BY kind";
  return aliases.map(({ kind, value }) => store.value<number>(sql, value, kind)).find(Boolean);
}

/** Lets a project that has no folder here yet recognise its repository when that turns up. */
export function awaitRepository(store: Store, project: number, aliases: Alias[]): void {
  if (aliases.length === 0 || placesOf(store, project).length > 0) return;
  store.write(() => {
    for (const { kind, value } of aliases) {
      store.run("INSERT OR IGNORE INTO project_aliases VALUES (?, ?, ?)", value, kind, project);
    }
  });
}
