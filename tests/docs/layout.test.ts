import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dir, "../..");

/** Every relative import in the source, also those of types and those made at run time. */
function imports(): [from: string, to: string][] {
  return [...new Bun.Glob("src/**/*.{ts,tsx}").scanSync(ROOT)].flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]*\.tsx?)"/g)].map(([, path]) => [
      file,
      join(dirname(file), path),
    ]),
  );
}

/** The folders that import themselves by way of a sibling. Lint looks only for circles of files. */
function foldersInCircles(edges: [string, string][]): string[] {
  const graph = new Map<string, Set<string>>();
  for (const edge of edges) {
    const [from, to] = edge.map((path) => path.split("/"));
    const depth = from.findIndex((name, index) => name !== to[index]) + 1;
    graph.getOrInsert(from.slice(0, depth).join("/"), new Set()).add(to.slice(0, depth).join("/"));
  }
  const folders = [...graph.keys()].filter((path) => !/\.tsx?$/.test(path));
  return folders.filter((folder) => {
    const reached = new Set(graph.get(folder));
    for (const each of reached) for (const next of graph.get(each) ?? []) reached.add(next);
    return reached.has(folder);
  });
}

test("no folder of the source is in a circle of imports", () => {
  expect(foldersInCircles(imports())).toEqual([]);
});

test("a circle is found although no file is in one", () => {
  const added = ["src/store/db/new.ts", "src/store/entries/entry.ts"];
  expect(foldersInCircles([...imports(), added])).toContain("src/store/db");
});

test("lint keeps imports to the order of the folders on the architecture page", async () => {
  const page = readFileSync(join(ROOT, "docs/architecture.md"), "utf8");
  const order = [...page.matchAll(/^([a-z]+)\/ /gm)].map(([, folder]) => folder);
  const inSource = readdirSync(join(ROOT, "src"), { withFileTypes: true }).filter((each) => each.isDirectory());
  expect(order.toSorted()).toEqual(inSource.map(({ name }) => name).sort());

  const { overrides } = await Bun.file(join(ROOT, "biome.json")).json();
  for (const [index, folder] of order.slice(0, -1).entries()) {
    const { linter } = overrides.find(({ includes }) => includes[0] === `src/${folder}/**`);
    const [forbidden] = linter.rules.style.noRestrictedImports.options.patterns[0].group;
    expect(forbidden.match(/[a-z]+/g)).toEqual(order.slice(index + 1));
  }
});

test.each(["hooks/main.ts", "mcp/serve.ts"])("%s can load neither citty nor consola", (door) => {
  const edges = imports();
  const reached = new Set([`src/app/${door}`]);
  for (const file of reached) for (const [from, to] of edges) if (from === file) reached.add(to);
  expect(reached).toContain("src/store/db/store.ts");
  const loadsEither = (file: string) => /"(citty|consola)\b/.test(readFileSync(join(ROOT, file), "utf8"));
  expect([...reached].filter(loadsEither)).toEqual([]);
  expect(loadsEither("src/app/cli/run.ts")).toBe(true);
});
