import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { json } from "../../src/agents/config/json.ts";
import { toml } from "../../src/agents/config/toml.ts";

const ENTRY = { command: "/a b/moorline", args: ["serve"] };
const SEED = { seed: 7, numRuns: 300 };

describe("JSON", () => {
  const objects = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 });
  const layouts = fc.tuple(fc.constantFrom("", "  ", "    ", "\t"), fc.constantFrom("\n", "\r\n"));

  test("adding a member and removing it gives back the same text", () => {
    fc.assert(
      fc.property(objects, layouts, (data, [indent, newline]) => {
        const text = `${JSON.stringify(data, null, indent)}\n`.replaceAll("\n", newline);
        const added = json.set(text, ["moorline"], ENTRY);
        expect(JSON.parse(added)).toEqual({ ...JSON.parse(text), moorline: ENTRY });
        expect(json.remove(added, ["moorline"])).toBe(text);
      }),
      SEED,
    );
  });

  test("removing any item keeps the other items and every comment", () => {
    const gap = fc.constantFrom("", " ", "\n  ", " // a, note\n", "/* b, note */", "\r\n\t// c note\r\n\t");
    const items = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(items, fc.nat(), fc.boolean(), gap, (gaps, pick, trailingComma, last) => {
        const members = gaps.map(([before, after], index) => `${before}${index}${after}`);
        const text = `{"list": [${members.join(",")}${trailingComma ? "," : ""}${last}]}`;
        const all = [...gaps.keys()];
        const index = pick % gaps.length;
        const removed = json.remove(text, ["list", index]);
        expect(json.parse(removed)).toEqual({ list: all.toSpliced(index, 1) });
        expect(removed.match(/note/g)).toEqual(text.match(/note/g));
        expect(json.parse(json.set(text, ["list", all.length], 9))).toEqual({ list: [...all, 9] });
      }),
      SEED,
    );
  });

  test("a new member follows the file's indentation and leaves a comment with its line", () => {
    expect(json.set('{\r\n\t"a": 1 // mine\r\n}', ["b", "c", 0], 2)).toBe(
      '{\r\n\t"a": 1, // mine\r\n\t"b": {\r\n\t\t"c": [\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}',
    );
  });
});

describe("TOML", () => {
  const path = ["mcp_servers", "moorline"];

  test.each([
    "# only a comment\n",
    'model = "x" # why\n\n# The other server\n[mcp_servers.other]\ncommand = "a"\nratio = 1.0\n\n[tui]\nx = true\n# end\n',
    'a = 1\r\n[projects."/a b"]\r\ntrust_level = "trusted"\r\n',
    'mcp_servers = { other = { command = "a" } }\n',
    'mcp_servers.other.command = "a"\n[b]\nc = 1979-05-27\nbig = 9007199254740991\n',
    "[mcp_servers]\n",
  ])("adding a server and removing it gives back %j", (text) => {
    const added = toml.set(text, path, ENTRY);
    expect(toml.parse(added)).toMatchObject({ mcp_servers: { moorline: ENTRY } });
    expect(toml.remove(added, text.includes("mcp_servers") ? path : ["mcp_servers"])).toBe(text);
  });

  test("any path survives as a string", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), fc.string(), (first, second) => {
        const added = toml.set("", path, { command: first });
        expect(toml.parse(added)).toEqual({ mcp_servers: { moorline: { command: first } } });
        const changed = toml.set(added, [...path, "command"], second);
        expect(toml.parse(changed)).toEqual({ mcp_servers: { moorline: { command: second } } });
      }),
      SEED,
    );
  });
});
