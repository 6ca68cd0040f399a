import { join } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { derivedId } from "../../../base/ids.ts";
import type { ImportRecord } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { Fields } from "../reading/fields.ts";
import { headOf, isFolder } from "../reading/files.ts";
import { mirror } from "../reading/mirror.ts";
import { lineUnits } from "./json-lines.ts";

const IN_NPX_CACHE = "*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json{l,}";

export const mcpMemory: Source = {
  name: "mcp-memory",
  title: "the official MCP memory server",
  usualPlaces({ env, home }) {
    const cwd = join(home, ".npm/_npx");
    return [
      env.MEMORY_FILE_PATH,
      ...(isFolder(cwd) ? new Bun.Glob(IN_NPX_CACHE).scanSync({ cwd, absolute: true }) : []),
    ];
  },
  recognises: (path) =>
    /^[^{\n]{0,9}\{\s*"(type|name|from)".{0,999}[^\\]"(entityType|relationType)"\s*:/m.test(headOf(path)),
  read(path) {
    const types = new Map<string, string | undefined>();
    return lineUnits(Bun.file(path).stream(), (text) => recordsOf(Fields.parse(text), types));
  },
};

/** The server has one graph for all projects, and neither ids nor dates. */
function recordsOf(line: Fields, types: Map<string, string | undefined>): ImportRecord[] {
  if (line.text("type") === "relation") {
    const subject = line.required("from");
    const predicate = line.required("relationType");
    const object = line.required("to");
    const id = derivedId("mcp-memory", "relation", subject, predicate, object);
    const ends = { subject, subject_type: types.get(subject), object, object_type: types.get(object) };
    return [{ type: "fact", id, global: true, ...ends, predicate, valid_from: null }];
  }
  if (line.text("type") !== "entity") throw new UserError("It is neither an entity nor a relation.");
  const name = line.required("name");
  const type = line.text("entityType");
  const observations = line.words("observations");
  types.set(name, type);
  const texts = (observations.length > 0 ? observations : [type ?? "entity"]).map((each) => `${name}: ${each}`);
  return texts.flatMap((text) =>
    mirror(derivedId("mcp-memory", text), {
      global: true,
      text,
      topic: name,
      tags: [type],
      source: `mcp-memory:${name}`,
    }),
  );
}
