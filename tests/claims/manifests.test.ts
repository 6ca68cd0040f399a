import { expect, test } from "bun:test";
import { dependenciesNamed, readManifest } from "../../src/knowledge/claims/manifests/dependencies.ts";
import { versionAgrees } from "../../src/knowledge/claims/manifests/versions.ts";

test.each([
  ["web/package.json", '{"dependencies":{"react":"^18.2.0"},"engines":{"node":">=20"}}', "react ^18.2.0|node >=20"],
  [
    "pyproject.toml",
    '[project]\nrequires-python=">=3.9"\ndependencies=["a[x]>=4.1,<5; os_name==\'nt\'"]',
    "a >=4.1,<5|python >=3.9",
  ],
  ["requirements-dev.txt", "-r base.txt\n# note\nDjango==4.2 # why\r\nflask\n", "Django ==4.2|flask "],
  ["Cargo.toml", '[dependencies]\nserde={version="1.0"}\nlog="0.4"', "serde 1.0|log 0.4"],
  [
    "go.mod",
    "module a\ngo 1.22\nrequire (\n x/y/v2 v2.1.0 // indirect\n)\nexclude (\n z v1.0.0\n)",
    "go 1.22|x/y/v2 v2.1.0",
  ],
  ["Gemfile", "ruby '3.3.0'\ngem 'rails', '~> 7.1', '>= 7.1.2', require: false", "ruby 3.3.0|rails ~> 7.1, >= 7.1.2"],
  ["composer.json", '{"require":{"php":"^8.2"}}', "php ^8.2"],
  [
    "pom.xml",
    `<project><properties><v>5.10</v></properties><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>$\{v}</version></dependency></dependencies></project>`,
    "g:a 5.10",
  ],
  ["build.gradle.kts", 'val v = "2.1"\nimplementation("g:a:$v")\n// api("g:old:1")', "g:a 2.1"],
  [
    "A.csproj",
    '<Project><ItemGroup><PackageReference Include="Dapper" Version="2.1.0"/></ItemGroup></Project>',
    "Dapper 2.1.0",
  ],
])("reads %s", (path, text, expected) => {
  expect(
    readManifest(path, text)
      .map(({ name, range }) => `${name} ${range}`)
      .join("|"),
  ).toBe(expected);
});

test.each(["package.json", "Cargo.toml", "pom.xml"])("a broken %s is doubt, not an empty list", (path) => {
  expect(readManifest(path, "<{")).toBeUndefined();
});

test.each([
  ["18", "^18.2.0", "npm", true],
  ["17", "^18.2.0", "npm", false],
  ["18.1", "^18.2.0", "npm", false],
  ["3", "^2.0.0 || ^3.0.0-beta.1", "npm", true],
  ["1", "workspace:*", "npm", undefined],
  ["4.1", ">=4.1,<5", "python", true],
  ["5", ">=4.1,<5", "python", false],
  ["2.9", "~=2.5", "python", true],
  ["2.6", "~=2.5.1", "python", false],
  ["4.2", "==4.2.7", "python", true],
  ["1.9", "1.2", "cargo", true],
  ["0.5", "0.4", "cargo", false],
  ["1.21", "1.22", "go", false],
  ["7.2", "~> 7.1, >= 7.1.2", "ruby", true],
  ["33", "33.0.0-jre", "maven", true],
  ["2", "[1.0,2.0)", "maven", false],
  ["2", "$unknown", "maven", undefined],
  ["2", "", "python", undefined],
])("%s against %j in %s is %p", (version, range, ecosystem, expected) => {
  expect(versionAgrees({ version }, { range, ecosystem })).toBe(expected);
});

test("a lower bound agrees with anything later", () => {
  expect(versionAgrees({ version: "17", atLeast: true }, { range: "^18.2.0", ecosystem: "npm" })).toBe(true);
});

test("a dependency is found by the name that people use", () => {
  const rows = [
    ["@types/react", "npm"],
    ["next", "npm"],
    ["x/chi/v5", "go"],
    ["typing_extensions", "python"],
  ].map(([name, ecosystem]) => ({ name, ecosystem, range: "" }));
  const found = ["react", "Next.js", "chi", "typing-extensions"].map((name) => dependenciesNamed(name, rows)[0]?.name);
  expect(found).toEqual([undefined, "next", "x/chi/v5", "typing_extensions"]);
});
