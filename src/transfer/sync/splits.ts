import type { Store } from "../../store/db/store.ts";
import { GLOBAL, splitTimeOf } from "../../store/projects/projects.ts";
import { moveRecords } from "../projects/move.ts";
import type { RemoteFile } from "./layout.ts";
import type { RemoteProject } from "./projects.ts";

/**
 * Where a record is in one project here and filed under another on the remote, the project that was split off later
 * has it. Gives the files that must be filed anew, and the paths of those whose record was moved here.
 */
export function followSplits(
  store: Store,
  files: RemoteFile[],
  remote: Map<string, RemoteProject>,
  matched: Map<string, number>,
): { misfiled: Set<RemoteFile>; moved: string[] } {
  const misfiled = new Set<RemoteFile>();
  const arriving: { id: string; project: number; into: number; path: string }[] = [];
  const sql =
    "SELECT project FROM entries WHERE id = ?1 AND shared IS NULL UNION ALL SELECT project FROM facts WHERE id = ?1";
  for (const file of files) {
    const into = matched.get(file.owner ?? "");
    const project = into === undefined ? undefined : store.value<number>(sql, file.id);
    if (into === undefined || project === undefined || project === into) continue;
    const lead = splitTimeOf(store, project) - (remote.get(file.owner ?? "")?.split_at ?? 0);
    if (lead > 0) misfiled.add(file);
    else if (lead < 0 && into !== GLOBAL) arriving.push({ id: file.id, project, into, path: file.path });
  }
  for (const [into, records] of Map.groupBy(arriving, (record) => record.into)) moveRecords(store, records, into);
  return { misfiled, moved: arriving.map(({ path }) => path) };
}
