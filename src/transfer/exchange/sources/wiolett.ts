import { basename, dirname, join, resolve } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { expandTilde, physicalPath } from "../../../base/paths.ts";
import { parseFrontMatter } from "../front-matter.ts";
import type { EntryRecord, LinkRecord, Owner, Unit } from "../import-record.ts";
import type { Source, UserFolders } from "../import-source.ts";
import { Fields } from "../reading/fields.ts";
import { filesUnder, headOf, isFolder, readText } from "../reading/files.ts";
import { importanceOf, linkOf, mirror } from "../reading/mirror.ts";
import { settingsIn } from "../reading/settings.ts";

const GLOBAL_FOLDER = ".wiolett/global-memory";

const idOf = (memory: string): string => derivedId("wiolett", memory);
const filesIn = (path: string, folder: string, pattern: RegExp): string[] =>
  [...filesUnder(join(path, folder), pattern, 0)].map((name) => `${folder}/${name}`);
const memoryFiles = (path: string): string[] =>
  ["memories", "index"].flatMap((folder) => filesIn(path, folder, /\.md$/));

/** The files are the truth; the database beside them is a cache. */
export const wiolett: Source = {
  name: "wiolett",
  title: "Wiolett Agent Memory",
  usualPlaces: (userFolders) => {
    const { project, global } = placesOf(userFolders);
    return [project, global];
  },
  recognises: (path) =>
    memoryFiles(path).some((file) => /^.{0,3}---\s+\{.*"(layer|file_name)"/s.test(headOf(join(path, file)))),
  *read(path, options): Generator<Unit> {
    const isGlobal = basename(path) === basename(GLOBAL_FOLDER) || path === physicalPath(placesOf(options).global);
    const owner: Owner = !isGlobal && basename(path) === ".memory" ? { folder: dirname(path) } : { global: isGlobal };
    // The edges come first, as they say which memories were replaced.
    const successors = new Map<string, string>();
    for (const file of filesIn(path, "graph", /\.edges\.json$/)) {
      const read = (): LinkRecord[] => {
        const edges = Fields.parse(readText(join(path, file))).children("edges");
        for (const { from, to } of edges.filter((edge) => edge.text("relation") === "supersedes").map(link))
          successors.set(to, from);
        return edges.filter((edge) => edge.text("source") !== "auto").map(link);
      };
      yield { place: { file }, read };
    }
    for (const file of memoryFiles(path)) yield { place: { file }, read: () => memory(path, file, owner, successors) };
  },
};

function placesOf({ env, home, root }: UserFolders): { project: string; global: string } {
  const at = (base: string, path: string): string => resolve(base, expandTilde(path, env));
  const start = at(home, env.PROJECT_MEMORY_AGENTS_HOME || env.AGENTS_HOME || ".agents");
  const file = join(at(start, env.WIOLETT_CONFIG_DIR || ".wiolett/config"), "mcp-config.yml");
  const settings = settingsIn(file, Bun.YAML.parse).child("mcp").child("agent-memory");
  const agents = at(start, settings.child("runtime").text("home") ?? ".");
  const storage = settings.child("storage").child("memory");
  const global = at(agents, env.PROJECT_MEMORY_GLOBAL_ROOT || storage.text("global") || GLOBAL_FOLDER);
  // Version 0.1 kept the global memories in this folder.
  const earlier = join(agents, "agent-memory");
  return {
    project: at(root, storage.text("project") ?? ".memory"),
    global: isFolder(global) || !isFolder(earlier) ? global : earlier,
  };
}

function link(edge: Fields): LinkRecord {
  const rest = { weight: edge.number("weight"), reason: edge.text("reason"), created_at: edge.time("created_at") };
  return linkOf(idOf(edge.required("from_id")), idOf(edge.required("to_id")), edge.required("relation"), rest);
}

function memory(path: string, file: string, owner: Owner, successors: Map<string, string>): EntryRecord[] {
  const { data: given, body } = parseFrontMatter(readText(join(path, file)));
  const data = new Fields(given);
  // Such an entry only points at a full one.
  if (file.startsWith("index/") && data.has("ref")) return [];
  const id = idOf(data.required("id"));
  const rating = data.number("importance");
  const superseded_by = successors.get(id);
  return mirror(id, {
    ...owner,
    text: body,
    tags: data.words("tags"),
    source: `wiolett:${file}`,
    importance: importanceOf(rating !== undefined && rating <= 1 ? 1 + 4 * rating : rating),
    ...(superseded_by && { state: "superseded", superseded_by }),
    created_at: data.time("created_at"),
    updated_at: data.time("updated_at"),
  });
}
