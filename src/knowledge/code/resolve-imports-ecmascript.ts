import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Import } from "./parse/types.ts";
import { beside, type ImportTree } from "./resolve-imports-tree.ts";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue"];
const DEEPEST_EXTENDS = 5;

const ConfigFile = z.object({
  extends: z.string().optional().catch(undefined),
  compilerOptions: z
    .object({ baseUrl: z.string().optional(), paths: z.record(z.string(), z.array(z.string())).optional() })
    .optional(),
});

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, string[]> };
}

export function resolveEcmascript(from: string, { specifier }: Import, tree: ImportTree): string[] {
  const plain = specifier.replace(/\?.*/, "");
  const targets = /^\.\.?(?:\/|$)/.test(plain) ? [beside(from, plain)] : aliased(from, plain, tree);
  return tree.first(targets.flatMap(spellings));
}

function spellings(target: string): string[] {
  // TypeScript sources are imported by the name that they have once compiled.
  const [, stem, module = ""] = /^(.*)\.([cm]?)jsx?$/.exec(target) ?? [];
  const sources = stem ? [`${stem}.${module}ts`, `${stem}.tsx`, target, `${stem}.d.${module}ts`] : [target];
  return [
    ...sources,
    ...ENDINGS.map((ending) => target + ending),
    ...ENDINGS.map((ending) => `${target}/index${ending}`),
  ];
}

function aliased(from: string, specifier: string, tree: ImportTree): string[] {
  const { baseUrl, paths } = tree.once(`aliases ${posix.dirname(from)}`, () =>
    aliasesOf(tree.nearest(from, "tsconfig.json", "jsconfig.json"), tree, 0),
  );
  const patterns = Object.entries(paths?.patterns ?? {}).sort(([a], [b]) => b.length - a.length);
  const mapped = patterns.flatMap(([pattern, targets]) => {
    const [before = "", after] = pattern.split("*");
    const matches =
      after === undefined ? specifier === before : specifier.startsWith(before) && specifier.endsWith(after);
    const middle = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
    return matches
      ? targets.map((target) =>
          posix.join(
            baseUrl ?? paths?.folder ?? ".",
            target.replace("*", () => middle),
          ),
        )
      : [];
  });
  return baseUrl ? [...mapped, posix.join(baseUrl, specifier)] : mapped;
}

function aliasesOf(path: string | undefined, tree: ImportTree, depth: number): Aliases {
  if (!path || depth > DEEPEST_EXTENDS) return {};
  const config = tree.once(`config ${path}`, () => ConfigFile.safeParse(parse(tree.read(path) ?? "")).data);
  const parent = config?.extends && beside(path, config.extends);
  const inherited = aliasesOf(parent && tree.first([parent, `${parent}.json`])[0], tree, depth + 1);
  const { baseUrl, paths } = config?.compilerOptions ?? {};
  return {
    baseUrl: baseUrl ? beside(path, baseUrl) : inherited.baseUrl,
    paths: paths ? { folder: posix.dirname(path), patterns: paths } : inherited.paths,
  };
}
