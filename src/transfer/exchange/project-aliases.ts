import { z } from "zod";
import type { Store } from "../../store/db/store.ts";
import { type Alias, addAliases } from "../../store/projects/aliases.ts";
import { placesOf } from "../../store/projects/projects.ts";

// The aliases by which an export or a sync identifies a repository on a machine where its path differs.

export const ALIASES: z.ZodType<Alias[]> = z.array(
  z.object({ kind: z.enum(["origin", "remote", "root-commit"]), value: z.string().max(4096) }),
);

/** The project that shares a remote with `aliases`. As for local clones, it must be the origin of at least one side. */
export function projectByRemote(store: Store, aliases: Alias[]): number | undefined {
  const sql = `SELECT project FROM project_aliases
               WHERE value = ? AND (kind = 'origin' OR kind = 'remote' AND ? = 'origin') ORDER BY kind`;
  const originFirst = aliases.toSorted((a, b) => Number(b.kind === "origin") - Number(a.kind === "origin"));
  return originFirst.map(({ kind, value }) => store.value<number>(sql, value, kind)).find(Boolean);
}

/** Lets a project that has no folder here yet recognise its repository when that turns up. */
export function addAliasesIfNoPlace(store: Store, project: number, aliases: Alias[]): void {
  if (aliases.length > 0 && placesOf(store, project).length === 0)
    store.write(() => addAliases(store, project, aliases));
}
