import { basename, join } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { mapKey } from "../../../knowledge/claims/map-text.ts";
import type { Owner } from "../import-record.ts";
import { databaseSource, type ForeignDatabase } from "../reading/database.ts";
import type { Fields } from "../reading/fields.ts";
import { mirror } from "../reading/mirror.ts";
import { tripleUnits, Wings } from "../reading/palace.ts";

/** The line that each run of a hook adds to the diary. It holds no memory, but gives a transcript's folder. */
const HOOK_LOG = /^Hook \S+ ran for harness \S+ session_id=\S+ cwd=(\S*) transcript_path=(\S*)/;

const idOf = (drawer: string): string => derivedId("ironmem", drawer);

export const ironmem = databaseSource({
  name: "ironmem",
  title: "ironmem",
  file: "memory.sqlite3",
  schema: ["drawers.content", "drawers.wing"],
  usualPlaces: ({ env, home }) => [env.IRONMEM_DB_PATH || join(home, ".ironrace-memory/memory.sqlite3")],
  *read(db, options) {
    const wings = new Wings(options);
    const mined = db.has("drawers.source_file") ? db.all("SELECT DISTINCT wing, source_file FROM drawers") : [];
    for (const row of mined) wings.learn(row.text("wing"), row.text("source_file"));
    const folders = foldersByTranscript(db);
    for (const folder of new Set(folders.values())) wings.learn(basename(folder), join(folder, "file"));
    const maps = db.lookup("code_maps", "drawer_id");
    const ownerOf = (row: Fields): Owner => {
      const [wing, room] = [row.text("wing"), row.text("room")];
      if (wing !== "reviews" || row.text("added_by") !== "hook") return wings.ownerOf(wing, room === "diary");
      // The reviews of all projects share one wing. A room is named for a pull request, or else for the folder.
      const folder = folders.get(row.text("source_file"));
      return folder ? { folder } : wings.ownerOf(/^(pr-\d+|general)$/.test(room ?? "") ? wing : room, false);
    };

    yield* db.units("drawers", "id", (row) => {
      const id = row.required("id");
      const room = row.text("room");
      const file = row.text("source_file") ?? "";
      // A summary that ironmem made up to help its own search.
      if (file.startsWith("pref:")) return [];
      // Two agents' messages to each other, which ironmem keeps out of its own search.
      if (room === "collab-messages") return [];
      if (row.text("added_by") === "hook" && HOOK_LOG.test(row.text("content") ?? "")) return [];
      const map = maps.get(id);
      const successor = row.text("superseded_by");
      const key = /^logical:(.+)/.exec(file)?.[1];
      return mirror(idOf(id), {
        ...(map ? { folder: map.text("repo") } : ownerOf(row)),
        kind: map ? "map" : room === "diary" ? "diary" : row.text("added_by") === "mine" ? "page" : "note",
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

function foldersByTranscript(db: ForeignDatabase): Map<string | undefined, string> {
  const sql = "SELECT content FROM drawers WHERE added_by = 'hook' AND room = 'diary'";
  const folders = new Map<string | undefined, string>();
  for (const row of db.has("drawers.added_by") ? db.all(sql) : []) {
    const [, folder, transcript] = HOOK_LOG.exec(row.text("content") ?? "") ?? [];
    if (folder && transcript) folders.set(transcript, folder);
  }
  return folders;
}
