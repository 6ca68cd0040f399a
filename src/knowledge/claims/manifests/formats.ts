/** A name and its range. The range is empty when any version will do, and undefined when nothing was declared. */
export type Declared = [name: string | undefined, range: string | undefined];

export const MANIFEST_FORMATS = [
  { ecosystem: "npm", pattern: /(?:^|\/)package\.json$/, read: packageJson },
  { ecosystem: "python", pattern: /(?:^|\/)pyproject\.toml$/, read: pyproject },
  {
    ecosystem: "python",
    pattern: /(?:^|\/)(?:[\w-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/,
    read: requirements,
  },
  { ecosystem: "cargo", pattern: /(?:^|\/)Cargo\.toml$/, read: cargo },
  { ecosystem: "go", pattern: /(?:^|\/)go\.mod$/, read: goMod },
  { ecosystem: "ruby", pattern: /(?:^|\/)Gemfile$/, read: gemfile },
  { ecosystem: "composer", pattern: /(?:^|\/)composer\.json$/, read: composer },
  { ecosystem: "maven", pattern: /(?:^|\/)pom\.xml$/, read: pom },
  { ecosystem: "maven", pattern: /(?:^|\/)build\.gradle(?:\.kts)?$/, read: gradle },
  { ecosystem: "nuget", pattern: /\.csproj$|(?:^|\/)Directory\.Packages\.props$/, read: csproj },
] as const;

/** All the values at a path of keys, also inside lists. `*` is any key. It accepts a document of any shape. */
function valuesAt(value: unknown, ...keys: string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, ...keys));
  const [key, ...rest] = keys;
  if (key === undefined) return value === undefined ? [] : [value];
  return entriesOf(value).flatMap(([name, inner]) => (key === "*" || key === name ? valuesAt(inner, ...rest) : []));
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

function textsAt(value: unknown, ...keys: string[]): string[] {
  return valuesAt(value, ...keys).filter((found) => typeof found === "string");
}

function textAt(value: unknown, ...keys: string[]): string | undefined {
  return textsAt(value, ...keys)[0]?.trim();
}

/** Reads tables of `name = "range"` or `name = { version = "range" }`, each given by its dotted path. */
function tables(document: unknown, paths: string[]): Declared[] {
  const rows = paths.flatMap((path) => valuesAt(document, ...path.split("."))).flatMap(entriesOf);
  return rows.map(([name, value]) => [name, textAt(value) ?? textAt(value, "version") ?? ""]);
}

function packageJson(text: string): Declared[] {
  const document: unknown = JSON.parse(text);
  const [manager, version] = textAt(document, "packageManager")?.split(/[@+]/) ?? [];
  const groups = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "engines"];
  return [...tables(document, [...groups, "catalog", "workspaces.catalog"]), [manager, version]];
}

function composer(text: string): Declared[] {
  return tables(JSON.parse(text), ["require", "require-dev"]);
}

function pyproject(text: string): Declared[] {
  const document = Bun.TOML.parse(text);
  const lists = [
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "build-system.requires",
    "tool.uv.dev-dependencies",
    "tool.hatch.metadata.hooks.*.dependencies",
    "tool.hatch.metadata.hooks.*.optional-dependencies.*",
  ];
  return [
    ...lists.flatMap((path) => textsAt(document, ...path.split("."))).map(requirement),
    ...tables(document, [
      "tool.poetry.dependencies",
      "tool.poetry.dev-dependencies",
      "tool.poetry.group.*.dependencies",
    ]),
    ["python", textAt(document, "project", "requires-python")],
  ];
}

function requirements(text: string): Declared[] {
  return text.split("\n").map(requirement);
}

function requirement(line: string): Declared {
  const [, name, rest = ""] = /^([A-Za-z\d][\w.-]*)(?![\w.+:/-])\s*(?:\[[^\]]*\])?([^;#\\]*)/.exec(line.trim()) ?? [];
  return [name, rest.split(" --")[0]?.replace(/[()]/g, "").trim()];
}

function cargo(text: string): Declared[] {
  const document = Bun.TOML.parse(text);
  const groups = ["dependencies", "dev-dependencies", "build-dependencies"];
  return [
    ...tables(document, [...groups, ...groups.map((group) => `target.*.${group}`), "workspace.dependencies"]),
    ["rust", textAt(document, "package", "rust-version") ?? textAt(document, "workspace", "package", "rust-version")],
  ];
}

function goMod(text: string): Declared[] {
  let block = "";
  return text.split("\n").flatMap((line): Declared[] => {
    const words = line
      .replace(/\/\/.*/, "")
      .trim()
      .split(/\s+/);
    if (words[1] === "(" || words[0] === ")") {
      block = words[1] === "(" ? (words[0] ?? "") : "";
      return [];
    }
    const [verb, first, second] = block ? [block, ...words] : words;
    if (verb === "go") return [["go", first]];
    return verb === "require" ? [[first, second]] : [];
  });
}

function gemfile(text: string): Declared[] {
  const lines = text.matchAll(/^[ \t]*(gem|ruby)[ (]((?:[ \t,]*["'][^"'\n]*["'])+)/gm);
  return [...lines].map(([, verb, list = ""]) => {
    const strings = [...list.matchAll(/["']([^"']*)["']/g)].map(([, content]) => content);
    const [name, ...ranges] = verb === "ruby" ? [verb, ...strings] : strings;
    return [name, ranges.join(", ")];
  });
}

function pom(text: string): Declared[] {
  const project = valuesAt(Bun.XML.parse(text), "project");
  const property = (name: string): string | undefined => textAt(project, "properties", name);
  const paths = [
    "parent",
    "dependencies.dependency",
    "dependencyManagement.dependencies.dependency",
    "build.plugins.plugin",
  ];
  const rows = paths
    .flatMap((path) => valuesAt(project, ...path.split(".")))
    .map(
      (entry): Declared => [
        [...textsAt(entry, "groupId"), ...textsAt(entry, "artifactId")].join(":"),
        expand(textAt(entry, "version") ?? "", property),
      ],
    );
  const java = property("maven.compiler.release") ?? property("java.version") ?? property("maven.compiler.source");
  return [...rows, ["java", java && expand(java, property).replace(/^1\./, "")]];
}

// A build script is a program. It is never run: only what it spells out is read.
function gradle(text: string): Declared[] {
  const code = text.replace(/^[ \t]*\/\/.*/gm, "");
  const values = new Map([...code.matchAll(/\b(\w+) ?= ?["']([\w.-]+)["']/g)].map(([, name, value]) => [name, value]));
  const forms = [
    /["']([\w.-]+):([\w.-]+):([^"':@\s]+)[^"'\s]{0,40}["']/g,
    /\bgroup ?[:=] ?["']([\w.-]+)["'], ?name ?[:=] ?["']([\w.-]+)["'], ?version ?[:=] ?["']([^"'\s]+)["']/g,
  ];
  const rows = forms
    .flatMap((form) => [...code.matchAll(form)])
    .map(
      ([, group, name, version = ""]): Declared => [
        `${group}:${name}`,
        expand(version, (variable) => values.get(variable)),
      ],
    );
  const plugins = [...code.matchAll(/\bid[ (]["']([\w.-]+)["']\)? version ["']([^"'\s]+)["']/g)];
  const java = /JavaLanguageVersion\.of\((\d+)|JavaVersion\.VERSION_(?:1_)?(\d+)/.exec(code);
  return [...rows, ...plugins.map(([, name, version]): Declared => [name, version]), ["java", java?.[1] ?? java?.[2]]];
}

function csproj(text: string): Declared[] {
  const project = valuesAt(Bun.XML.parse(text), "Project");
  const property = (name: string): string | undefined => textAt(project, "PropertyGroup", name);
  const entries = ["PackageReference", "PackageVersion"].flatMap((tag) => valuesAt(project, "ItemGroup", tag));
  const frameworks = (property("TargetFramework") ?? property("TargetFrameworks") ?? "").matchAll(/\bnet(\d+\.\d+)/g);
  return [
    ...entries.map(
      (entry): Declared => [
        textAt(entry, "@Include") ?? textAt(entry, "@Update"),
        expand(textAt(entry, "@Version") ?? textAt(entry, "Version") ?? "", property),
      ],
    ),
    ...[...frameworks].map(([, version]): Declared => ["dotnet", version]),
  ];
}

/** Fills in `${name}`, `$(name)` and `$name`. An unknown variable stays, so that the range cannot be compared. */
function expand(range: string, lookUp: (name: string) => string | undefined): string {
  return range.replace(/\$[{(]?([\w.-]+)[})]?/g, (whole, name) => lookUp(name) ?? whole);
}
