// Another tool keeps all projects in one store, where the user may have routed some to a home of their own.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { allHomes, type Settings } from "../../../base/settings.ts";
import { openStore, storePath } from "../../../store/db/store.ts";
import { homeAt } from "../../../store/projects/homes.ts";
import { isOnlyNamed } from "../../../store/projects/identify.ts";
import { projectByLooseName } from "../../../store/projects/projects.ts";
import type { ImportRecord, Owner, Unit, Units } from "../import-record.ts";

/** Leaves out the records of projects that belong to another home, with a warning that says how to import those. */
export async function* ofThisHome(units: Units, settings: Settings): AsyncGenerator<Unit> {
  const homes = new Map<string, string>();
  const homeOf = (record: ImportRecord): string =>
    record.type === "link" || record.global
      ? settings.home
      : homes.getOrInsertComputed(`${record.folder}\0${record.project}`, () => findHome(record, settings));
  for await (const { place, read } of units) {
    yield {
      place,
      read: (warn) =>
        read(warn).filter((record) => {
          const home = homeOf(record);
          if (home === settings.home) return true;
          warn(`Left out, for belonging to the home ${home}. Run this import again in a folder that uses that home.`);
          return false;
        }),
    };
  }
}

function findHome({ folder, project }: Owner, settings: Settings): string {
  if (folder && isAbsolute(folder)) return homeAt(settings, folder);
  if (!project) return settings.home;
  const hasProject = (home: string): boolean => {
    if (!existsSync(storePath(home))) return false;
    using store = openStore(home, "read");
    return projectByLooseName(store, project, ({ seq }) => !isOnlyNamed(store, seq)) !== undefined;
  };
  // The main home keeps its copy of a project that was routed later, so it is asked last.
  const routed = allHomes(settings).filter((home) => home !== settings.mainHome);
  const order = [...routed.filter((home) => home === settings.home), ...routed, settings.mainHome];
  return order.find(hasProject) ?? settings.home;
}
