import { posix } from "node:path";
import { type LanguageName, languageOf } from "./parse/languages.ts";
import type { Import } from "./parse/types.ts";
import { resolveEcmascript } from "./resolve-imports-ecmascript.ts";
import { beside, foldersAbove, type ImportTree, only } from "./resolve-imports-tree.ts";

type Resolver = (from: string, imported: Import, tree: ImportTree) => string[];

const RESOLVERS: Record<LanguageName, Resolver> = {
  typescript: resolveEcmascript,
  tsx: resolveEcmascript,
  javascript: resolveEcmascript,
  python: resolvePython,
  go: resolveGo,
  rust: resolveRust,
  java: resolveJava,
  c: resolveInclude,
  cpp: resolveInclude,
  csharp: resolveCsharp,
  ruby: resolveRuby,
  php: resolvePhp,
  shell: resolveShell,
};

/** The project's files that an import means: several for a Go, Java or C# package, none if external or ambiguous. */
export function resolveImport(from: string, imported: Import, tree: ImportTree): string[] {
  const language = languageOf(from);
  const found = language ? RESOLVERS[language](from, imported, tree) : [];
  return [...new Set(found)].filter((path) => path !== from);
}

function resolvePython(from: string, { specifier, names = [] }: Import, tree: ImportTree): string[] {
  const module = specifier.replace(/^\.+/, "");
  const dots = specifier.length - module.length;
  const relative = module.replaceAll(".", "/");
  const inRoot = (root: string): string[] => {
    const base = posix.join(root, relative);
    const itself = tree.first(pythonFiles(base));
    // `from a import b` means the module a.b when there is one, and otherwise a name inside a.
    const named = names.map((name) => tree.first(pythonFiles(`${base}/${name}`))[0] ?? itself[0]);
    return names.length > 0 ? named.filter((path) => path !== undefined) : itself;
  };
  if (dots > 0) return inRoot(beside(from, "../".repeat(dots - 1)));
  const isRoot = (folder: string): boolean => folder === "." || !tree.has(`${folder}/__init__.py`);
  for (const root of foldersAbove(from).filter(isRoot)) {
    const found = [inRoot(root), inRoot(`${root}/src`)].find((paths) => paths.length > 0);
    if (found) return found;
  }
  // Try the monorepo's other packages. A lone module with that name is ignored, as the import more likely means an
  // installed one.
  const packages = tree.endingIn(`${module.split(".")[0]}/__init__.py`);
  return only(packages.map((path) => posix.dirname(posix.dirname(path))).filter(isRoot)).flatMap(inRoot);
}

function pythonFiles(base: string): string[] {
  return [`${base}/__init__.py`, `${base}.py`, `${base}/__init__.pyi`, `${base}.pyi`];
}

function resolveGo(from: string, { specifier }: Import, tree: ImportTree): string[] {
  const modules = tree.once("go modules", () =>
    tree
      .endingIn("go.mod")
      .map((path) => ({ path, name: /^module[ \t]+"?([^\s"]+)/m.exec(tree.read(path) ?? "")?.[1] ?? "" })),
  );
  const owners = modules.filter(({ name }) => name && `${specifier}/`.startsWith(`${name}/`));
  const longest = Math.max(...owners.map(({ name }) => name.length));
  const closest = owners.filter(({ name }) => name.length === longest).map(({ path }) => path);
  const manifests = closest.length > 1 ? closest.filter((path) => path === tree.nearest(from, "go.mod")) : closest;
  const files = manifests.flatMap((path) => tree.filesIn(beside(path, `.${specifier.slice(longest)}`)));
  return files.filter((path) => path.endsWith(".go") && !path.endsWith("_test.go"));
}

function resolveRust(from: string, { specifier }: Import, tree: ImportTree): string[] {
  const segments = specifier.split("::");
  const [head = ""] = segments;
  const crateRoot = tree.nearest(from, "lib.rs", "main.rs");
  const ownsFolder = /(?:^|\/)(?:mod|lib|main|build|(?:bin|tests|examples|benches)\/[^/]+)\.rs$/.test(from);
  const own = ownsFolder ? posix.dirname(from) : from.slice(0, -".rs".length);
  const moduleAt = (path: string): string[] => tree.first([`${path}.rs`, `${path}/mod.rs`]);
  const descend = (folder: string, names: string[], fallback: string[]): string[] =>
    names
      .map((_, index) => moduleAt(posix.join(folder, ...names.slice(0, index + 1))))
      .findLast((found) => found.length > 0) ?? fallback;
  const inCrate = (root: string): string[] => descend(posix.dirname(root), segments.slice(1), [root]);
  if (head === "crate") return crateRoot ? inCrate(crateRoot) : [];
  if (head === "super") {
    const names = segments.filter((segment) => segment !== "super");
    const folder = posix.join(own, ...Array(segments.length - names.length).fill(".."));
    return descend(
      folder,
      names,
      tree.first([`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`]),
    );
  }
  const child = descend(own, head === "self" ? segments.slice(1) : segments, []);
  return child.length > 0 ? child : only(rustLibraries(tree).get(head) ?? []).flatMap(inCrate);
}

function rustLibraries(tree: ImportTree): Map<string, string[]> {
  return tree.once("rust libraries", () =>
    Map.groupBy(tree.endingIn("src/lib.rs"), (root) => {
      const [manifest] = tree.first([beside(root, "../Cargo.toml")]);
      const name = /^name[ \t]*=[ \t]*"([\w-]+)"/m.exec((manifest && tree.read(manifest)) ?? "")?.[1];
      return name?.replaceAll("-", "_") ?? root;
    }),
  );
}

function resolveJava(_from: string, { specifier }: Import, tree: ImportTree): string[] {
  const segments = specifier.split(".");
  // A nested class or a static member lives in the file of the first capitalised name.
  const type = segments.findIndex((segment) => /^[A-Z]/.test(segment));
  if (type >= 0) return only(tree.endingIn(`${segments.slice(0, type + 1).join("/")}.java`));
  const folders = tree.foldersEndingIn(segments.slice(0, -1).join("/"));
  const main = folders.length > 1 ? folders.filter((folder) => !/(?:^|\/)test\//.test(folder)) : folders;
  return only(main).flatMap((folder) => tree.filesIn(folder).filter((path) => path.endsWith(".java")));
}

/** By convention a namespace is a project's name followed by its folders, and a project's folder may hold dots. */
function resolveCsharp(_from: string, { specifier }: Import, tree: ImportTree): string[] {
  const segments = specifier.split(".");
  const spellings = segments.map((_, index) =>
    [segments.slice(0, index + 1).join("."), ...segments.slice(index + 1)].join("/"),
  );
  const inProjects = segments.flatMap((_, index) =>
    tree
      .endingIn(`${segments.slice(0, index + 1).join(".")}.csproj`)
      .map((project) => beside(project, segments.slice(index + 1).join("/") || ".")),
  );
  const places = [...new Set([...inProjects, ...spellings.flatMap((ending) => tree.foldersEndingIn(ending))])];
  const packages = places
    .map((folder) => tree.filesIn(folder).filter((path) => path.endsWith(".cs")))
    .filter((files) => files.length > 0);
  if (packages.length > 0) return packages.length === 1 ? packages.flat() : [];
  const types = [
    ...spellings.flatMap((ending) => tree.endingIn(`${ending}.cs`)),
    ...tree.first(inProjects.map((path) => `${path}.cs`)),
  ];
  return segments.length > 1 ? only([...new Set(types)]) : [];
}

function resolveInclude(from: string, { specifier }: Import, tree: ImportTree): string[] {
  if (!specifier.startsWith("<")) return nearOrOnly(from, specifier, tree);
  // `<time.h>` is the system's even when the project has a time.h, unless that is on an include path.
  const name = specifier.slice(1, -1);
  const onPath = tree.endingIn(`include/${name}`);
  return only(onPath.length > 0 || !name.includes("/") ? onPath : tree.endingIn(name));
}

function resolveRuby(from: string, { specifier }: Import, tree: ImportTree): string[] {
  const file = specifier.endsWith(".rb") ? specifier : `${specifier}.rb`;
  if (specifier.startsWith(".")) return tree.first([beside(from, file)]);
  return only(["lib", "spec", "test"].flatMap((folder) => tree.endingIn(`${folder}/${file}`)));
}

const PSR4_ENTRY = /"((?:\w+\\\\)+)"\s*:\s*\[?\s*"([^"]*)"/g;

function resolvePhp(from: string, { specifier }: Import, tree: ImportTree): string[] {
  const file = /([\w./-]{1,300}\.(?:php|inc|phtml))["')\s]*$/.exec(specifier)?.[1];
  if (file) return nearOrOnly(from, file.replace(/^\//, ""), tree);
  const name = specifier.replace(/^\\/, "").replaceAll("\\", "/");
  const roots = tree.once("psr-4", () =>
    tree.endingIn("composer.json").flatMap((path) =>
      [...(tree.read(path) ?? "").matchAll(PSR4_ENTRY)].map(([, prefix = "", folder = ""]) => ({
        prefix: prefix.replaceAll("\\\\", "/"),
        folder: beside(path, folder),
      })),
    ),
  );
  const owners = roots.filter(({ prefix }) => name.startsWith(prefix));
  const mapped = tree.first(owners.map(({ prefix, folder }) => `${folder}/${name.slice(prefix.length)}.php`));
  return mapped.length > 0 || !name.includes("/") ? mapped : only(tree.endingIn(`${name}.php`));
}

function resolveShell(from: string, { specifier }: Import, tree: ImportTree): string[] {
  // Scripts find their neighbours through `$DIR/` or `$(dirname "$0")/`; what follows the last expansion is literal.
  const segments = specifier.replace(/["']/g, "").split("/");
  const literal = segments.slice(segments.findLastIndex((segment) => /[$)}`]/.test(segment)) + 1).join("/");
  return /^(?:\/|~|\$\{?HOME\b)/.test(segments.join("/")) ? [] : nearOrOnly(from, literal, tree);
}

function nearOrOnly(from: string, path: string, tree: ImportTree): string[] {
  if (path.startsWith("/")) return [];
  const near = tree.first([beside(from, path), path]);
  return near.length > 0 ? near : only(tree.endingIn(posix.normalize(path)));
}
