import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../src/agents/registry.ts";

const SOURCE = join(import.meta.dir, "../../src");
const NAME = `(?:${AGENTS.flatMap(({ name, server }) => [name, server?.author ?? name]).join("|")})`;
const VARIABLES = AGENTS.flatMap((agent) => [agent.shellVariable ?? [], agent.folderVariables ?? []].flat()).filter(
  (name) => !name.startsWith("XDG_"),
);

/** Language-model providers and importers of other tools' stores have lists of their own, with some of these names. */
const EXEMPT = new RegExp(
  `^(?:agents/(?:${NAME}/|registry)|models/llm/(?:providers/|connections)|app/cli/commands/llm-setup|transfer/exchange/sources/)`,
);

const SINGLING_OUT = new RegExp(
  [
    // "cursor" is also a plain word, so it counts only in a comparison.
    `["'\`](?!cursor)\\.?${NAME}["'\`]`,
    `(?:[=!]==|case) "${NAME}"`,
    `\\b${NAME}(?:\\||, )${NAME}\\b`,
    `\\b${NAME}: [^;]*?,\\s*${NAME}: `,
    `--client-${NAME}`,
    `/${NAME}/[\\w-]+\\.ts`,
    ...VARIABLES,
  ].join("|"),
);

function sources(pattern: string): [path: string, code: string][] {
  return [...new Bun.Glob(pattern).scanSync(SOURCE)].map((path) => [
    path,
    readFileSync(join(SOURCE, path), "utf8").replace(/^\s*(?:\/\/|\/?\*).*$/gm, ""),
  ]);
}

test("no code outside the agents' folders singles out an agent", () => {
  const found = sources("**/*.{ts,tsx,css}").flatMap(([path, code]) => {
    const match = EXEMPT.test(path) ? null : SINGLING_OUT.exec(code);
    return match ? `${path}: ${match[0]}` : [];
  });
  expect(found).toEqual([]);
});

test.each([
  'client === "claude"',
  "/(claude|codex)/",
  "{ claude: 1,\n  codex: 2 }",
  'join(home, ".codex")',
  "process.env.CODEX_HOME",
  'import { wire } from "../agents/codex/wire.ts";',
])("%p would be found", (code) => {
  expect(code).toMatch(SINGLING_OUT);
});

test("hooks hold no SQL", () => {
  const withSql = ["app/hooks/*.ts", "search/inject/*.ts"]
    .flatMap(sources)
    .filter(([, code]) => /\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE)\b/.test(code));
  expect(withSql.map(([path]) => path)).toEqual([]);
});

test("the registry, which every hook loads, brings in no package, wire, reader or setup code", async () => {
  const loaded = new Set([join(SOURCE, "agents/registry.ts")]);
  for (const file of loaded) {
    for (const { kind, path } of new Bun.Transpiler({ loader: "ts" }).scan(readFileSync(file, "utf8")).imports) {
      if (kind === "import-statement" && !/^(?:node|bun):/.test(path))
        loaded.add(Bun.resolveSync(path, join(file, "..")));
    }
  }
  expect(
    [...loaded].filter((file) => /node_modules|\/(?:wire|reader|setup|recorder|config-file)\.ts$/.test(file)),
  ).toEqual([]);
});
