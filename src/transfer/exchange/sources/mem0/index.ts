import { join } from "node:path";
import { expandTilde } from "../../../../base/paths.ts";
import type { Unit, Warn } from "../../import-record.ts";
import type { Source } from "../../import-source.ts";
import { ForeignDatabase, isDatabase } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";
import { filesUnder, headOf, isFolder } from "../../reading/files.ts";
import { nestedUnits } from "../../reading/json-objects.ts";
import { Memories } from "./memories.ts";
import { BACKENDS, fromPayload } from "./stores.ts";

const JSON_START = /^(\xef\xbb\xbf)?\s*[[{]/;
const MARKS_OF_A_LIST = [/[^\\]"memory"\s*:\s*"/, /[^\\]"id"\s*:\s*"[0-9a-f]{8}-[0-9a-f-]{27}"/i];
const OUR_OWN_LINE = /^[^{]*\{[^{]*"text"\s*:/;
const FAISS = /^\{\s*"docstore"\s*:/;

export const mem0: Source = {
  name: "mem0",
  title: "mem0",
  // Its default vector store is not looked for: in /tmp, any user could have put it there.
  usualPlaces: ({ env, home }) => [env.MEM0_DIR ? expandTilde(env.MEM0_DIR, env) : join(home, ".mem0")],
  recognises: (path) => filesAt(path).some((file) => isJson(file) || isStore(file)),
  async *read(path, options) {
    const memories = new Memories(options);
    for (const file of filesAt(path)) {
      if (isJson(file)) yield* nestedUnits(Bun.file(file).stream(), (json) => listed(json, memories));
      if (!isDatabase(file)) continue;
      using db = new ForeignDatabase(file);
      yield* BACKENDS.find((backend) => backend.holds(db))?.read(db, memories) ?? [];
    }
  },
};

/** The history comes last, and adds only what no vector store beside it has. */
function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const qdrant = [...filesUnder(join(path, "collection"), /^storage\.sqlite$/, 1)].map((file) => `collection/${file}`);
  const faiss = [...filesUnder(path, /\.faiss$/, 0)].map((file) => file.replace(/faiss$/, "json"));
  return ["vector_store.db", "chroma.sqlite3", ...qdrant, ...faiss, "history.db"].map((file) => join(path, file));
}

function isStore(file: string): boolean {
  if (!isDatabase(file)) return false;
  using db = new ForeignDatabase(file);
  return BACKENDS.some((backend) => backend.holds(db));
}

function isJson(file: string): boolean {
  const head = headOf(file);
  if (!JSON_START.test(head) || OUR_OWN_LINE.test(head)) return false;
  return FAISS.test(head) || MARKS_OF_A_LIST.every((mark) => mark.test(head));
}

/** Takes FAISS's documents, what `get_all` returns, a page of the platform's API or its CLI, or a single memory. */
function listed(json: Fields, memories: Memories): Unit[] {
  if (json.has("docstore")) {
    return Object.entries(json.child("docstore").values).map(([id, payload]) => ({
      place: { record: id },
      read: (warn) => fromPayload(id, new Fields(payload), memories, warn),
    }));
  }
  const list = ["results", "data"].find((name) => Array.isArray(json.values[name]));
  const items = list ? json.children(list) : [json];
  return items.map((item, index) => ({
    place: { record: item.text("id") ?? `memory ${index + 1}` },
    read(warn: Warn) {
      if (index === 0 && json.has("next")) warn("This is one page of several. Fetch and import the others too.");
      item.required("memory");
      return memories.records(item.values, warn);
    },
  }));
}
