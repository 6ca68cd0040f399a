import { basename, dirname } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { parseUtcTime } from "../../../base/time.ts";
import { fromWallClock } from "../../../base/zone.ts";
import { looseName } from "../../../store/projects/projects.ts";
import type { Owner, Unit } from "../import-record.ts";
import type { ReadOptions } from "../import-source.ts";
import type { ForeignDatabase } from "./database.ts";

// What MemPalace and ironmem have in common: drawers in wings, and a graph of triples.

/** A wing is named for its project's folder, with `My-App` spelled `my_app`. This finds the project again. */
export class Wings {
  readonly #owners = new Map<string, Owner>();

  constructor({ projects, root }: ReadOptions) {
    for (const project of projects) this.#owners.set(slugOf(project), { project });
    this.#owners.set(slugOf(basename(root)), { folder: root });
  }

  /** A file that was mined into a wing shows where its folder is. */
  learn(wing: string | undefined, file: string | undefined): void {
    if (!wing || !file?.startsWith("/") || this.#owners.get(slugOf(wing))?.folder) return;
    for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
      if (slugOf(basename(folder)) === slugOf(wing)) this.#owners.set(slugOf(wing), { folder });
    }
  }

  /**
   * The project of a wing. A diary's wing is usually named for its agent, so it is global unless it names a known
   * project.
   */
  ownerOf(wing: string | undefined, isDiary: boolean): Owner {
    const known = this.#owners.get(slugOf(wing ?? ""));
    return known ?? (wing && !isDiary ? { project: wing.replace(/^wing_(?=.)/, "") } : { global: true });
  }
}

function slugOf(name: string): string {
  return looseName(name).replace(/^-?(wing-)?/, "");
}

/** The graph spans all wings, so its facts are global. `entryOf` gives our id for a drawer's. */
export function tripleUnits(db: ForeignDatabase, source: string, entryOf: (drawer: string) => string): Iterable<Unit> {
  const entities = db.lookup("entities", "id");
  const entity = (id: string): [name: string, type?: string] => {
    const row = entities.get(id);
    const type = row?.text("type") ?? row?.text("entity_type");
    return [row?.text("name") ?? id, type === "unknown" ? undefined : type];
  };
  return db.units("triples", "id", (row) => {
    const [subject, subject_type] = entity(row.required("subject"));
    const [object, object_type] = entity(row.required("object"));
    const predicate = row.required("predicate");
    const drawer = row.text("source_drawer_id");
    return [
      {
        type: "fact",
        global: true,
        subject,
        subject_type,
        predicate,
        object,
        object_type,
        id: derivedId(source, "triple", row.text("id"), subject, predicate, object, row.text("valid_from")),
        valid_from: spanOf(row.text("valid_from"))?.start ?? null,
        valid_to: spanOf(row.text("valid_to"))?.end,
        confidence: row.number("confidence"),
        entry: drawer && entryOf(drawer),
        created_at: row.time("extracted_at", "created_at"),
      },
    ];
  });
}

/** A year, a month or a day stands for all of it, on the user's calendar. A time of day with no zone is UTC. */
function spanOf(date: string | undefined): { start: number; end: number } | undefined {
  if (!date) return undefined;
  const [, year, month, day] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(date) ?? [];
  const start = parseUtcTime(year ? `${year}-${month ?? 1}-${day ?? 1}` : date);
  if (!year) return { start, end: start };
  const end = new Date(start);
  if (day) end.setUTCDate(end.getUTCDate() + 1);
  else end.setUTCMonth(end.getUTCMonth() + (month ? 1 : 12));
  return { start: fromWallClock(start), end: fromWallClock(+end) };
}
