import { join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { mapKey } from "../../../knowledge/claims/map-text.ts";
import { databaseSource } from "../reading/database.ts";
import { mirror } from "../reading/mirror.ts";
import { tripleUnits, Wings } from "../reading/palace.ts";

const idOf = (drawer: string): string => derivedId("ironmem", drawer);

export const ironmem = databaseSource({
  name: "ironmem",
  title: "ironmem",
  file: "memory.sqlite3",
  schema: ["drawers.content", "drawers.wing"],
  usualPlaces: ({ home }) => [join(home, ".ironrace-memory/memory.sqlite3")],
  *read(db, options) {
    const wings = new Wings(options);
    const mined = db.has("drawers.source_file") ? db.all("SELECT DISTINCT wing, source_file FROM drawers") : [];
    for (const row of mined) wings.learn(row.text("wing"), row.text("source_file"));
    const maps = db.lookup("code_maps", "drawer_id");

    yield* db.units("drawers", "id", (row) => {
      const id = row.required("id");
      const room = row.text("room");
      const file = row.text("source_file") ?? "";
      // A summary that ironmem made up to help its own search.
      if (file.startsWith("pref:")) return [];
      const map = maps.get(id);
      const successor = row.text("superseded_by");
      const key = /^logical:(.+)/.exec(file)?.[1];
      return mirror(idOf(id), {
        ...(map ? { folder: map.text("repo") } : wings.ownerOf(row.text("wing"), room === "diary")),
        kind: map ? "map" : room === "diary" ? "diary" : "note",
        text: row.text("content"),
        topic: map?.text("area") ?? room,
        key: map ? mapKey(map.required("area")) : key,
        source: key || !file ? `ironmem:${id}` : file,
        author: map?.text("built_by") ?? row.text("added_by"),
        git_commit: map?.text("head_sha"),
        ...(successor && { state: "superseded", superseded_by: idOf(successor) }),
        created_at: row.time("filed_at") ?? row.localTime("date"),
      });
    });
    yield* tripleUnits(db, "ironmem", idOf);
  },
});
