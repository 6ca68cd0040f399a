import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { xdgConfigFolder } from "../../../../agents/locations.ts";
import { derivedId } from "../../../../base/ids.ts";
import { badUnit, type ImportRecord, type Unit } from "../../import-record.ts";
import type { Source, UserFolders } from "../../import-source.ts";
import { ForeignDatabase, hasSchema } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";
import { headOf, isFile, isFolder, modifiedAt, readText } from "../../reading/files.ts";
import { linkOf, mirror } from "../../reading/mirror.ts";
import { tripleUnits } from "../../reading/palace.ts";
import { BACKENDS, hasDrawers } from "./backends.ts";
import { Drawers } from "./drawers.ts";

const GRAPH = { file: "knowledge_graph.sqlite3", schema: ["entities.properties", "triples"] };
/** A file that every palace has, whatever its backend. */
const MARKER = "mempalace_embedder.json";

export const mempalace: Source = {
  name: "mempalace",
  title: "MemPalace",
  usualPlaces,
  recognises: (path) =>
    drawersIn(path) !== undefined ||
    (isFolder(path)
      ? isFile(join(palaceIn(path), MARKER)) || isFile(join(path, GRAPH.file))
      : hasSchema(path, GRAPH.schema)),
  *read(path, options) {
    const found = drawersIn(path);
    using db = found && new ForeignDatabase(found.path);
    const drawers = new Drawers(db && found ? found.pieces(db) : new Map(), options);
    const entryOf = (drawer: string): string => drawers.entryOf(drawer);
    yield* drawers.units();
    if (!found && isFile(path)) return yield* graphUnits(path, entryOf);
    if (!found) {
      const message = "It has no chroma.sqlite3 or sqlite_exact.sqlite3. MemPalace's other backends cannot be read.";
      yield badUnit({ file: palaceIn(path) }, message);
    }
    const folders = foldersAround(found ? dirname(found.path) : palaceIn(path), options);
    const beside = (name: string): string[] => folders.map((folder) => join(folder, name)).filter(isFile);
    for (const file of beside(GRAPH.file)) yield* graphUnits(file, entryOf);
    for (const file of beside("identity.txt")) yield { place: { file }, read: () => identity(file) };
    for (const file of beside("tunnels.json")) yield { place: { file }, read: () => tunnels(file, entryOf) };
  },
};

function usualPlaces({ env, home }: UserFolders): (string | undefined)[] {
  const folders = [env.MEMPALACE_CONFIG_DIR, join(home, ".mempalace"), join(xdgConfigFolder(env), "mempalace")];
  const palaces = folders.flatMap((folder) => {
    const moved = folder && /"palace_path"\s*:\s*"([^"\\]+)"/.exec(headOf(join(folder, "config.json")))?.[1];
    return folder ? [moved && Buffer.from(moved, "latin1").toString().replace(/^~/, home), join(folder, "palace")] : [];
  });
  return [env.MEMPALACE_PALACE_PATH, ...palaces];
}

function palaceIn(folder: string): string {
  return isFolder(join(folder, "palace")) ? join(folder, "palace") : folder;
}

function drawersIn(given: string): ((typeof BACKENDS)[number] & { path: string }) | undefined {
  return BACKENDS.map((backend) => ({
    ...backend,
    path: isFolder(given) ? join(palaceIn(given), backend.file) : given,
  })).find(({ path, schema }) => {
    if (!hasSchema(path, schema)) return false;
    using db = new ForeignDatabase(path);
    return hasDrawers(db);
  });
}

/** The user's own palace keeps its graph in ~/.mempalace, even when the palace is elsewhere. */
function foldersAround(palace: string, userFolders: UserFolders): string[] {
  const isOwn = usualPlaces(userFolders).some((path) => path && isFolder(path) && realpathSync(path) === palace);
  const folders = [
    palace,
    basename(palace) === "palace" && dirname(palace),
    isOwn && join(userFolders.home, ".mempalace"),
  ];
  return [...new Set(folders.flatMap((folder) => (folder && isFolder(folder) ? realpathSync(folder) : [])))];
}

function* graphUnits(file: string, entryOf: (drawer: string) => string): Generator<Unit> {
  using db = new ForeignDatabase(file);
  yield* tripleUnits(db, "mempalace", entryOf);
}

function identity(file: string): ImportRecord[] {
  const copy = { text: readText(file), global: true, topic: "identity", source: "mempalace:identity.txt" };
  return mirror(derivedId(copy.source), { ...copy, importance: 5, created_at: modifiedAt(file) });
}

/** Only a tunnel between two drawers is a link; one between rooms has no entries for its ends. */
function tunnels(file: string, entryOf: (drawer: string) => string): ImportRecord[] {
  return Object.values(Fields.parse(readText(file)).values).flatMap((each) => {
    const tunnel = new Fields(each);
    const [from, to] = ["source", "target"].map((end) => tunnel.child(end).text("drawer_id"));
    const rest = { reason: tunnel.text("label"), created_at: tunnel.time("created_at") };
    return from && to ? [linkOf(entryOf(from), entryOf(to), "related", rest)] : [];
  });
}
